#pragma once

#include <algorithm>
#include <vector>

#include "storage/files/lock.h"
#include "storage/lane.h"

namespace qm::storage {

/// Claimed messages: slot `n` stands at `position + n` in the lane.
struct ClaimedSlice {
    std::int64_t lane = 0;
    Position position = 0;
    Bitmap slots;
    /// In place of `slots`: this many in a row. A unit of work's gets so cost their readers the same as one.
    Slot run = 0;

    [[nodiscard]] Position end() const { return position + std::max(run, slots.span()); }
    static void fields(auto& field) {
        field(1, &ClaimedSlice::lane);
        field(2, &ClaimedSlice::position);
        field(3, &ClaimedSlice::slots);
        field(4, &ClaimedSlice::run);
    }
};

/// A consumer's hold on some messages. It is a file lock and changes nothing in the database, so the
/// messages are free again the moment that it is destroyed or its process dies.
struct Claim {
    RangeLock lock;
    /// For `ClaimBoard` alone: the file that lists the messages, the room that it is known to have, and the
    /// list.
    File list;
    std::uint64_t room = 0;
    std::vector<ClaimedSlice> slices;
};

/// A lane that nobody else sees. Once this is destroyed or its process dies, a later command clears it.
struct Staging {
    Lane lane;
    RangeLock lock;
};

}  // namespace qm::storage
