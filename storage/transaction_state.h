#pragma once

#include <set>

#include "storage/claim_board.h"
#include "storage/commit/hold.h"
#include "storage/files/stops.h"
#include "storage/sql/block_table.h"
#include "storage/sql/record_table.h"
#include "storage/sql/segment_table.h"
#include "storage/system.h"
#include "storage/transaction.h"

namespace qm::storage {

struct Transaction::State {
    State(Store& opened, Access wanted) : store(opened), access(wanted) {}

    /// Calls `change` with the row and entry that hold each part of the batch, and the slots of that part.
    void for_each_part(const Batch& batch, const auto& change);
    void load(Batch& batch);
    /// For a lane in which messages with this descriptor are new, or changed.
    void note_addition(LaneRow& lane, const Descriptor& descriptor);
    /// Puts the batch in the lane, with its first message at `position`.
    void place(LaneRow& lane, const Batch& batch, Position position);
    /// Lowers the typical length of a slice that may have lost its long messages, so that a repack sees them.
    void reweigh(Slice& slice);
    void take_out(LaneRow& lane, Entry& entry, const Bitmap& slots);
    /// Removes the lane's messages while the transaction has effort to spare, and at least a row of them.
    /// Returns whether all have gone.
    bool clear_some(LaneRow& lane);
    /// Empties the lane at once, and leaves its rows to be cleared after the commit.
    void set_aside(LaneRow& lane);
    /// Throws Failure if the pass has come to its end too soon.
    void check_whole_pass(const LaneRow& lane, const Cursor& cursor);
    void flush();

    Store& store;
    Access access;
    /// A snapshot that stayed open would keep the log from being reused. A write's turn defers stops itself.
    std::optional<StopsDeferred> unstoppable =
        access == Access::read ? std::make_optional<StopsDeferred>() : std::nullopt;
    Hold hold{store, access};
    Database& database = hold.database();
    Counters& counters = hold.counters();
    ClaimBoard claims{store.locks().file()};
    RecordTable records{database, access};
    LaneTable lanes{database, counters};
    BlockTable blocks{database, counters};
    SegmentTable segments{database, access};
    Time now = system().now();
    std::string encoded_descriptor;
    bool placed = false;
    bool taken_out = false;
    bool amended = false;
    /// Whether rows have been deleted unread.
    bool miscounted = false;
    /// If it has claimed messages: the last commit that may have brought any of them.
    std::optional<std::int64_t> claimed_from;
    /// The queues whose consumers the commit wakes.
    std::set<std::string> bells;

    std::uint64_t clearing_effort = 0;
    /// Lanes that have been set aside, and the lock that keeps other commands from clearing them too.
    struct Leftovers {
        std::int64_t number = 0;
        RangeLock lock;
        std::vector<Lane> lanes;
    };
    std::optional<Leftovers> leftovers;
};

}  // namespace qm::storage
