#pragma once

#include <memory_resource>
#include <string>
#include <vector>

#include "storage/sql/lane_table.h"
#include "storage/sql/row_key.h"

namespace qm::storage {

/// A slice, and the encoded descriptor that its messages share.
struct Entry : Slice {
    /// The bytes belong to the entry's segment: see `Segment::keep`.
    std::string_view descriptor;

    /// Moves slot 0 up to the first message.
    void trim();

    static void fields(auto& field) {
        field(1, &Entry::position);
        field(2, &Entry::block);
        field(3, &Entry::offset);
        field(4, &Entry::slots);
        field(5, &Entry::first_id);
        field(6, &Entry::longest);
        field(7, &Entry::typical);
        field(8, &Entry::descriptor);
        field(9, &Entry::own_parts);
    }
};

/// One row of a lane: neighbouring slices. Messages that each have their own descriptor make a slice each,
/// and sharing a row keeps them from costing a row each.
///
/// Removing messages only clears bits, so a row never grows by it, and a full disk can be drained.
struct Segment {
    std::vector<Entry> entries;
    LaneId lane = 0;
    /// 0 until it is stored.
    std::int64_t row = 0;
    /// The positions that the row covers. They do not shrink as it empties.
    Position first = 0;
    Position last = 0;
    /// It does not shrink either.
    RowKey correl_key;
    /// None of its messages expires earlier. Not set: none expires.
    Time earliest_expiry;
    std::unique_ptr<std::pmr::monotonic_buffer_resource> memory;
    /// The index that `seek` last gave. A pass asks for that entry again, or for the next.
    std::size_t sought = 0;

    /// A copy of the bytes that lasts as long as the segment.
    std::string_view keep(std::string_view bytes);
    void note_correl_id(const MessageId& correl_id);
    /// It must have one.
    [[nodiscard]] Position last_message() const {
        return entries.back().position + entries.back().slots.span() - 1;
    }
    /// The key under which the row is found by message id.
    [[nodiscard]] RowKey id_key() const;
    /// Whether it has slices, in order and within a lane, so that reading it is safe and ends.
    [[nodiscard]] bool well_formed() const;
    /// The first entry that reaches `position`.
    std::vector<Entry>::iterator seek(Position position);

    static void fields(auto& field) { field(1, &Segment::entries); }
};

/// Tells when a row has as much as it should take.
class SegmentBudget {
public:
    /// Counts the entry in, unless the row is too full for it. The first always fits.
    bool admit(const Entry& entry, std::size_t correl_ids = 0);

private:
    std::size_t messages_ = 0;
    std::size_t bytes_ = 0;
    std::size_t correl_ids_ = 0;
};

}  // namespace qm::storage
