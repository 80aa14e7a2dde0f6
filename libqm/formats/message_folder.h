#pragma once

#include <filesystem>
#include <vector>

#include "libqm/formats/sync_together.h"
#include "libqm/queues/message.h"

namespace qm {

/// A folder of bodies, each in a file that is named after its message's id.
class MessageFolder {
public:
    /// `save` keeps a file open for each message of a chunk.
    static constexpr std::uint64_t max_at_once = max_files_synced_together;

    /// Creates the folder, for its owner alone, if it is missing.
    explicit MessageFolder(std::filesystem::path path);

    /// Writes the bodies durably. Each file appears whole, and none is overwritten: where ID is taken the
    /// name is ID.1, ID.2 and so on. Returns those other names.
    [[nodiscard]] std::vector<std::filesystem::path> save(const Chunk& chunk);

private:
    std::filesystem::path path_;
    // Where the search for a free name goes on, so that a run of equal ids takes linear time.
    MessageId last_id_;
    std::uint64_t suffix_ = 0;
};

}  // namespace qm
