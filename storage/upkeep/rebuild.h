#pragma once

#include <functional>

#include "storage/sql/database.h"
#include "storage/sql/lane_table.h"
#include "storage/upkeep/damage.h"

// Filling a new database with what is live in another, of any format. A body that no message has any longer
// is left out, even where it shares a block with one that is kept.
namespace qm::storage {

/// The kind of the records that describe a backup. They are no part of a store.
inline constexpr std::string_view backup_record_kind = "backup";

/// What a copy could not take.
struct Losses {
    struct OfLane {
        std::uint64_t messages = 0;
        /// Those of them that can be named.
        IdRanges ids;
    };

    std::map<Lane, OfLane> messages;
    /// The kind and name of each damaged record, as far as they can be read.
    std::vector<std::pair<std::string, std::string>> records;
    /// The queues that were made up for messages whose own queue is unknown.
    std::vector<std::string> stray_queues;
    /// The first damage that was met. Empty: nothing was lost.
    std::string first_damage;
};

using CopyProgress = std::function<void(std::uint64_t bytes)>;

/// `to` must be a draft. Its depths, references and counters are worked out from what is copied.
Losses copy_readable(Database& from, Database& to, const CopyProgress& progress = {});
/// The same, and throws Failure (damaged) if anything is lost.
void copy_whole(Database& from, Database& to, const CopyProgress& progress = {});

/// Writes and syncs a store's database at `path`, which `fill` is given as a draft. A failure removes it.
void write_store(const Path& path, const std::function<void(Database&)>& fill);
/// `write_store`, with all of `from`.
void rebuild(Database& from, const Path& path);

}  // namespace qm::storage
