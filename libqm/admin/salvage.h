#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libqm/manager/manager.h"
#include "storage/upkeep/rebuild.h"

namespace qm {

struct SalvageReport {
    /// How many the new store holds.
    std::uint64_t messages = 0;
    storage::Losses losses;
    /// Definitions and records that were on these cannot even be named.
    std::uint64_t unreadable_pages = 0;
    /// The latest commits, where nothing is left of them.
    std::uint64_t lost_commits = 0;
    /// What was made up in place of something lost, each with what the operator should do.
    std::vector<std::string> repairs;
    /// Where the damaged files are. Empty after a dry run.
    std::filesystem::path kept;

    [[nodiscard]] bool lost_anything() const;
};

enum class SalvageMode { dry_run, replace };

/// Rebuilds a damaged store from all that can be read of it, whole or not at all. Commands that are using it
/// fail. Returns nothing, and changes nothing, if it is sound. For the owner alone.
std::optional<SalvageReport> salvage_manager(Manager& manager, SalvageMode mode);

}  // namespace qm
