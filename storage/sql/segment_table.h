#pragma once

#include <map>
#include <set>

#include "storage/access.h"
#include "storage/sql/segment.h"
#include "storage/sql/sieve.h"

namespace qm::storage {

/// `row` has the columns of the table `segment`. Throws Failure if it is damaged.
Segment read_segment(const Database& database, const Query& row);
/// What a damaged row seems to hold, so that its messages can be named. Empty if it cannot be decoded.
std::vector<Slice> guess_slices(const Query& row);
/// Stores a new row. `scratch` is memory to reuse.
void insert_segment(Database& database, const Segment& segment, std::string& scratch);

/// A place among a lane's rows, in the order of their earliest expiries.
struct ExpiringRow {
    Time expires = Time::min();
    Position last = -1;
};

/// The lanes' rows, during a transaction. It keeps in memory the row being read and the rows being filled,
/// so that a run of changes to one row writes it once. In a snapshot, changed rows stay here.
class SegmentTable {
public:
    SegmentTable(Database& database, Access access) : database_(database), access_(access) {}

    /// The first row of the lane that reaches the cursor and fits its hints, or null. It stays valid until
    /// the next call; after changing it, call `mark_changed`.
    Segment* find(LaneId lane, const Cursor& cursor);
    /// Whether the lane has a stored row.
    bool has_any(LaneId lane);
    /// Moves on to the next row that has a message with an expiry. Returns false at the end.
    bool next_to_expire(LaneId lane, ExpiringRow& place);
    void mark_changed() { current_changed_ = true; }

    /// The entry's position must be above all others of its rank that were added since `flush_new`.
    /// Its descriptor is copied. `batch` has its messages, and is loaded if it is joined.
    void add(LaneId lane, Entry&& entry, const Batch& batch);
    /// Tells that the lane's horizon has moved on.
    void note_horizon(LaneId lane, std::int64_t before, std::int64_t after);
    /// Writes the rows of a lane that `add` is filling.
    void flush_new(LaneId lane);
    void flush();
    /// Deletes a lane's rows unread. The counts of their blocks' references are then too high.
    void erase_unread(LaneId lane);

    [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

private:
    struct Filling {
        Segment segment;
        SegmentBudget budget;
    };

    std::optional<Position> next_candidate(LaneId lane, const Cursor& cursor);
    void list_correl_ids(const Entry& entry, const Batch& batch);
    void write_back();
    void update_current(bool has_new_keys);
    void keep_up_sieves();
    void split_current(bool has_new_keys);
    void insert(const Segment& segment) { insert_segment(database_, segment, encoded_); }

    Database& database_;
    Access access_;
    /// In a snapshot: the slices of the rows that have changed, encoded.
    std::map<std::int64_t, std::string> rehearsed_;
    std::optional<Segment> current_;
    std::size_t entries_when_read_ = 0;
    Value correl_key_when_read_;
    Time expiry_when_read_;
    bool current_changed_ = false;
    std::map<std::pair<LaneId, std::int64_t>, Filling> filling_;  // by lane and rank
    /// The windows that have closed, gained a fingerprint since they closed, and lost a row.
    std::set<SieveWindow> closed_, gained_, shrunk_;
    /// Those of the last entry that was added, and its slice if they are its messages' own.
    std::vector<MessageId> correl_ids_;
    Slice listed_;
    std::string encoded_;
    std::uint64_t bytes_read_ = 0;
};

}  // namespace qm::storage
