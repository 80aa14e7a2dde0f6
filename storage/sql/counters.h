#pragma once

#include <cstdint>
#include <utility>

#include "storage/sql/database.h"

namespace qm::storage {

/// Names a commit. Each database file has a random lineage, so the commits of one that has been replaced are
/// not taken for those of the next.
struct Commit {
    std::int64_t lineage = 0;
    std::int64_t number = 0;

    [[nodiscard]] bool includes(const Commit& other) const {
        return lineage == other.lineage && number >= other.number;
    }
    [[nodiscard]] bool is_after(const Commit& other) const {
        return lineage == other.lineage && number > other.number;
    }
    bool operator==(const Commit&) const = default;
};

/// The one row that every commit writes.
struct Counters {
    /// Behind block ids, lane ids and `Transaction::reserve_numbers`.
    std::int64_t next_number = 1;
    Commit commit;
    /// The bytes of bodies that blocks hold, and an estimate of those that messages have: see repack.h.
    std::int64_t stored_bytes = 0;
    std::int64_t live_bytes = 0;
    std::int64_t tolerated_waste = 0;

    std::int64_t reserve(std::int64_t count) { return std::exchange(next_number, next_number + count); }
    bool operator==(const Counters&) const = default;
};

/// Throws Failure if the row is missing or damaged.
Counters read_counters(Database& database);
void write_counters(Database& database, const Counters& counters);

}  // namespace qm::storage
