#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "storage/lane.h"
#include "storage/sql/counters.h"

namespace qm::storage {

using LaneId = std::int64_t;

/// A position is a rank and an arrival number. Rank 0 holds what was prepended, and 1 to 10 are the
/// priorities 9 to 0.
constexpr Position make_position(std::int64_t rank, std::int64_t arrival) {
    return rank << arrival_bits | arrival;
}
constexpr std::int64_t rank_of(Position position) {
    return position >> arrival_bits;
}

/// For times of which `Time{}` means never: makes `earliest` no later than `expires`.
inline void lower_expiry(Time& earliest, Time expires) {
    if (expires != Time{} && (earliest == Time{} || expires < earliest)) earliest = expires;
}

struct LaneRow {
    std::shared_ptr<const Lane> lane;
    /// 0 while the lane is not in the store.
    LaneId id = 0;
    std::int64_t depth = 0;
    std::int64_t horizon = 0;
    /// How many positions prepending has used, downwards from the end of rank 0.
    std::int64_t front = 0;
    Time earliest_expiry;
    /// How many messages have ever been appended.
    std::int64_t appended = 0;
    LaneHistory history;
    bool changed = false;

    /// Notes what the descriptor of some of its messages means for the lane as a whole.
    void note(const Descriptor& descriptor);
    [[nodiscard]] LaneState state() const {
        return {*lane, static_cast<std::uint64_t>(depth), horizon, earliest_expiry, appended, history};
    }
};

/// `row` has the columns of the table `lane`. Throws Failure if it is damaged.
LaneRow read_lane(const Database& database, const Query& row);
void write_lane(Database& database, const LaneRow& row);
/// "queue NAME", and what tells this lane from the queue's others.
std::string describe(const Lane& lane);

/// The lanes' depths and counters, during a transaction. Changes are written by `flush`.
class LaneTable {
public:
    LaneTable(Database& database, Counters& counters) : database_(database), counters_(counters) {}

    const LaneRow& find(const Lane& lane) { return row(lane); }
    /// The row, to be changed. It puts the lane in the store.
    LaneRow& change(const Lane& lane);
    std::vector<const LaneRow*> of_queue(std::string_view queue);
    /// Of the sent and ready lanes.
    std::int64_t depth(std::string_view queue);
    void erase(const Lane& lane);
    void flush();

private:
    LaneRow& row(const Lane& lane);
    /// Reads all of a queue's lanes, once.
    std::map<Lane, LaneRow>& rows_of(std::string_view queue);

    Database& database_;
    Counters& counters_;
    std::map<std::string, std::map<Lane, LaneRow>, std::less<>> queues_;
    /// A move asks for its source and its target in turn, for every batch.
    std::array<LaneRow*, 2> recent_{};
    std::vector<Lane> erased_;
};

}  // namespace qm::storage
