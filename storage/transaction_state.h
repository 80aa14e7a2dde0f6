#pragma once

#include "storage/claim_board.h"
#include "storage/sql/block_table.h"
#include "storage/sql/segment_table.h"
#include "storage/store.h"
#include "storage/transaction.h"

namespace qm::storage {

struct Transaction::State {
    explicit State(Store& opened)
        : store(opened),
          turn(store.transaction_turn()),
          database(store.database()),
          claims(store.lock_file_) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    /// Calls `change` with the row and entry that hold each part of the batch, and the slots of that part.
    void for_each_part(const Batch& batch, const auto& change);
    /// Puts the batch in the lane, with its first message at `position`.
    void place(LaneRow& lane, const Batch& batch, Position position);
    void take_out(LaneRow& lane, Entry& entry, const Bitmap& slots);

    Store& store;
    Turn turn;
    Database& database;
    ClaimBoard claims;
    Counter counter{database};
    LaneTable lanes{database, counter};
    BlockTable blocks{database, counter};
    SegmentTable segments{database};
    std::string encoded_descriptor;
    bool placed = false;
    bool taken_out = false;
    bool committed = false;
    bool snapshot = false;
};

}  // namespace qm::storage
