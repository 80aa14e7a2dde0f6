#pragma once

#include <functional>

#include "libqm/jobs/job.h"
#include "libqm/manager/manager.h"
#include "storage/upkeep/upkeep.h"

namespace qm {

struct BackupSummary {
    std::string manager;
    Time taken;
    std::uint64_t messages = 0;
    /// After a restore: the jobs that had not ended at the backup, and so may have moved more since.
    std::vector<Job> unfinished_jobs;
};

enum class IfPresent { refuse, replace };

/// Writes all of the manager, its private key included, to one private file, while other commands go on. For
/// the owner alone. `progress` gets the bytes copied, and may throw to abandon the backup.
BackupSummary back_up(Manager& manager, const std::filesystem::path& file, IfPresent if_present,
                      const std::function<void(std::uint64_t)>& progress);

/// Throws Error (refused) if the file is missing, or is not a backup at all.
storage::Inspection verify_backup(const std::filesystem::path& file);

struct RestoreOptions {
    /// If it is not empty, the backup must be of this manager.
    std::string manager;
    IfPresent if_present = IfPresent::refuse;
    /// As for `create_manager`. A manager that is replaced keeps the group that it has.
    std::optional<std::uint32_t> group;
};

/// Makes the manager what it was at the backup, whole or not at all, whether it is sound, damaged or gone.
/// Commands that are using it fail. It keeps its key, and senders that have
/// messages wait for RESET CHANNEL.
BackupSummary restore(const Home& home, const std::filesystem::path& file, const RestoreOptions& options);

}  // namespace qm
