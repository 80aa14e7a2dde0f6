#include "storage/sql/segment_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "storage/codec.h"
#include "storage/sql/checksum.h"

namespace qm::storage {
namespace {

/// Finding and changing a row costs as much as reading this many bytes of it.
constexpr std::size_t row_overhead = 1 << 10;

std::int64_t segment_checksum(const Segment& segment, Position last, const Value& correl_key,
                              std::string_view slices) {
    const auto* fingerprints = std::get_if<std::string>(&correl_key);
    const auto* key = std::get_if<Key>(&correl_key);
    return checksum_of(slices, segment.lane, last, key != nullptr ? *key : -1,
                       fingerprints != nullptr ? std::string_view{*fingerprints} : "") ^
           segment.earliest_expiry.time_since_epoch().count();
}

/// A row in which nothing expires stays out of that index.
Value stored_expiry(const Segment& segment) {
    if (segment.earliest_expiry == Time{}) return {};
    return std::int64_t{segment.earliest_expiry.time_since_epoch().count()};
}

[[gnu::flatten]] void encode_segment(std::string& bytes, const Segment& segment) {
    encode_into(bytes, segment);
}

[[gnu::flatten]] void decode_segment(Segment& segment, std::string_view bytes) {
    decode_into(segment, segment.keep(bytes));
}

/// How an index gives the first row, from a position on, with a lone key and with a fingerprint.
struct Search {
    const char* lone;
    const char* fingerprint;
};

constexpr Search by_id{"SELECT last FROM segment WHERE lane=? AND id_key=? AND last>=? ORDER BY last LIMIT 1",
                       "SELECT last FROM segment WHERE lane=? AND id_key>=? AND id_key<? AND instr(id_key,?) "
                       "ORDER BY id_key LIMIT 1"};
constexpr Search by_correl_id{
    "SELECT last FROM segment WHERE lane=? AND correl_key=? AND last>=? ORDER BY last LIMIT 1",
    "SELECT last FROM segment WHERE lane=? AND correl_key>=? AND correl_key<? AND instr(correl_key,?) ORDER "
    "BY correl_key LIMIT 1"};

}  // namespace

Segment read_segment(const Database& database, const Query& row) {
    Segment segment{.lane = row.integer(1), .row = row.integer(0), .last = row.integer(2)};
    if (database.format() > 1) segment.earliest_expiry = Time{Duration{row.integer(7)}};
    const Value correl_key = row.value(4);
    const std::string_view bytes = row.bytes(6);
    const std::int64_t checksum = database.format() == 1
                                      ? checksum_of(bytes)
                                      : segment_checksum(segment, segment.last, correl_key, bytes);
    if (bytes.empty() || checksum != row.integer(5))
        database.damaged(fmt::format("the messages in segment {} fail their checksum", segment.row));
    decode_segment(segment, bytes);
    if (!segment.well_formed())
        database.damaged(fmt::format("the messages in segment {} are out of order", segment.row));
    segment.first = segment.entries.front().position;
    segment.correl_key = RowKey{correl_key};
    return segment;
}

std::vector<Slice> guess_slices(const Query& row) {
    Segment segment;
    try {
        decode_segment(segment, row.bytes(6));
    } catch (const Failure&) {
        return {};
    }
    if (!segment.well_formed()) return {};
    return {segment.entries.begin(), segment.entries.end()};
}

void insert_segment(Database& database, const Segment& segment, std::string& scratch) {
    const Position last = segment.last_message();
    const Value correl_key = segment.correl_key.stored(last);
    encode_segment(scratch, segment);
    database.run("INSERT INTO segment VALUES(NULL,?,?,?,?,?,?,?)", segment.lane, last,
                 segment.id_key().stored(last), correl_key,
                 segment_checksum(segment, last, correl_key, scratch), Blob{scratch}, stored_expiry(segment));
}

Segment* SegmentTable::find(LaneId lane, const Cursor& cursor) {
    if (current_ && current_->lane == lane && current_->first <= cursor.position &&
        cursor.position <= current_->last)
        return &*current_;
    write_back();
    flush_new(lane);
    const auto from = next_candidate(lane, cursor);
    if (!from) return nullptr;

    Query row =
        database_.query("SELECT * FROM segment WHERE lane=? AND last>=? ORDER BY last LIMIT 1", lane, *from);
    if (!row.step()) return nullptr;
    Segment found = read_segment(database_, row);
    if (found.lane != lane || found.last < *from) database_.damaged("an index leads to the wrong messages");
    if (const auto changed = rehearsed_.find(found.row); changed != rehearsed_.end()) {
        found.entries.clear();
        decode_segment(found, changed->second);
    }
    current_ = std::move(found);
    bytes_read_ += std::max(row.bytes(6).size(), row_overhead);
    correl_key_when_read_ = row.value(4);
    expiry_when_read_ = current_->earliest_expiry;
    entries_when_read_ = current_->entries.size();
    return &*current_;
}

bool SegmentTable::has_any(LaneId lane) {
    return database_.query("SELECT 1 FROM segment WHERE lane=?", lane).step();
}

bool SegmentTable::next_to_expire(LaneId lane, ExpiringRow& place) {
    write_back();
    flush_new(lane);
    // Format 1 has no such index, so any row may be due.
    Query row = database_.query(
        database_.format() == 1
            ? "SELECT 1,last FROM segment WHERE lane=?1 AND last>?3 ORDER BY last LIMIT 1"
            : "SELECT * FROM (SELECT expiry,last FROM segment WHERE lane=?1 AND expiry=?2 AND last>?3 ORDER "
              "BY last "
              "LIMIT 1) UNION ALL SELECT * FROM (SELECT expiry,last FROM segment WHERE lane=?1 AND expiry>?2 "
              "ORDER BY expiry,last LIMIT 1)",
        lane, std::int64_t{place.expires.time_since_epoch().count()}, place.last);
    if (!row.step()) return false;
    const ExpiringRow next{Time{Duration{row.integer(0)}}, row.integer(1)};
    if (std::pair{next.expires, next.last} <= std::pair{place.expires, place.last})
        database_.damaged("an index leads to the wrong messages");
    place = next;
    return true;
}

/// A position in or before the first row that the cursor's hints do not rule out.
std::optional<Position> SegmentTable::next_candidate(LaneId lane, const Cursor& cursor) {
    if (!cursor.id && (!cursor.correl_id || cursor.correl_id->empty())) return cursor.position;
    const Search& search = cursor.id ? by_id : by_correl_id;
    const std::vector<Key> keys = cursor.id ? keys_for_id(*cursor.id) : keys_for_correl_id(*cursor.correl_id);
    Position nearest = INT64_MAX;
    for (const Key key : keys)
        if (Query row = database_.query(search.lone, lane, key, cursor.position); row.step())
            nearest = std::min(nearest, row.integer(0));
    for (const Key key : keys) {
        if (key == any_key) continue;
        const std::string wanted = RowKey::fingerprint(key);
        for (Position start = cursor.position; start < nearest;) {
            const PositionRange rest{start, nearest};
            const auto range = cursor.id ? rest : sift(database_, lane, rest, wanted);
            if (!range) break;
            const std::string from = RowKey::blob_start(range->start), to = RowKey::blob_start(range->end);
            if (Query row = database_.query(search.fingerprint, lane, Blob{from}, Blob{to}, Blob{wanted});
                row.step())
                nearest = row.integer(0);
            start = range->end;
        }
    }
    return nearest == INT64_MAX ? std::nullopt : std::optional{nearest};
}

void SegmentTable::list_correl_ids(const Entry& entry, const Batch& batch) {
    const bool are_own = batch.is_joined() && batch.descriptor.correl_id.empty();
    // The copies of a publication come one after another.
    if (are_own && entry.block == listed_.block && entry.offset == listed_.offset &&
        entry.slots == listed_.slots)
        return;
    correl_ids_.clear();
    listed_.block = 0;
    if (!are_own) {
        if (!batch.descriptor.correl_id.empty()) correl_ids_.push_back(batch.descriptor.correl_id);
        return;
    }
    for (const Slot slot : batch.slots())
        if (const MessageId correl_id = batch.correl_id(slot); !correl_id.empty())
            correl_ids_.push_back(correl_id);
    correl_ids_.erase(std::unique(correl_ids_.begin(), correl_ids_.end()), correl_ids_.end());
    listed_ = static_cast<const Slice&>(entry);
}

void SegmentTable::add(LaneId lane, Entry&& entry, const Batch& batch) {
    list_correl_ids(entry, batch);
    Filling& filling = filling_[{lane, rank_of(entry.position)}];
    if (!filling.budget.admit(entry, correl_ids_.size())) {
        insert(filling.segment);
        const std::size_t entries = filling.segment.entries.size();
        filling = {};
        filling.segment.entries.reserve(entries + 1);
        filling.budget.admit(entry, correl_ids_.size());
    }
    filling.segment.lane = lane;
    for (const MessageId& correl_id : correl_ids_) filling.segment.note_correl_id(correl_id);
    lower_expiry(filling.segment.earliest_expiry, batch.descriptor.expires);
    entry.descriptor = filling.segment.keep(entry.descriptor);
    filling.segment.entries.push_back(std::move(entry));
}

void SegmentTable::flush_new(LaneId lane) {
    for (auto row = filling_.lower_bound({lane, 0}); row != filling_.end() && row->first.first == lane;
         row = filling_.erase(row))
        insert(row->second.segment);
}

void SegmentTable::flush() {
    write_back();
    while (!filling_.empty()) flush_new(filling_.begin()->first.first);
    if (access_ == Access::write) keep_up_sieves();
}

void SegmentTable::note_horizon(LaneId lane, std::int64_t before, std::int64_t after) {
    if (SieveWindow::at(lane, before) == SieveWindow::at(lane, after)) return;
    for (std::int64_t rank = 1; rank <= 10; ++rank)
        closed_.insert(SieveWindow::at(lane, make_position(rank, before)));
}

void SegmentTable::keep_up_sieves() {
    for (const SieveWindow& window : std::exchange(gained_, {})) renew_sieve(database_, window);
    for (const SieveWindow& window : std::exchange(shrunk_, {})) erase_unused_sieve(database_, window);
    for (const SieveWindow& window : std::exchange(closed_, {})) write_sieve(database_, window);
}

void SegmentTable::write_back() {
    if (std::exchange(current_changed_, false)) {
        const bool grew = current_->entries.size() > entries_when_read_;
        const bool has_new_keys = current_->correl_key.stored(current_->last) != correl_key_when_read_;
        std::erase_if(current_->entries, [](const Entry& entry) { return entry.slots.empty(); });
        if (access_ == Access::read) {
            encode_segment(rehearsed_[current_->row], *current_);
        } else if (grew || current_->entries.empty()) {
            database_.run("DELETE FROM segment WHERE id=?", current_->row);
            split_current(has_new_keys);
        } else {
            update_current(has_new_keys);
        }
    }
    current_.reset();
}

void SegmentTable::update_current(bool has_new_keys) {
    const Value correl_key = current_->correl_key.stored(current_->last);
    encode_segment(encoded_, *current_);
    const std::int64_t checksum = segment_checksum(*current_, current_->last, correl_key, encoded_);
    // SQLite writes the indexes of the columns that a statement names, even if their values stay.
    if (!has_new_keys && current_->earliest_expiry == expiry_when_read_) {
        database_.run("UPDATE segment SET checksum=?,slices=? WHERE id=?", checksum, Blob{encoded_},
                      current_->row);
        return;
    }
    database_.run("UPDATE segment SET correl_key=?,checksum=?,slices=?,expiry=? WHERE id=?", correl_key,
                  checksum, Blob{encoded_}, stored_expiry(*current_), current_->row);
    if (has_new_keys) gained_.insert(SieveWindow::at(current_->lane, current_->last));
}

/// Stores the current row's entries anew, in as many rows as they now need.
void SegmentTable::split_current(bool has_new_keys) {
    const auto window = SieveWindow::at(current_->lane, current_->last);
    if (std::holds_alternative<std::string>(correl_key_when_read_)) shrunk_.insert(window);
    for (auto entry = current_->entries.begin(); entry != current_->entries.end();) {
        Segment part{.lane = current_->lane,
                     .correl_key = current_->correl_key,
                     .earliest_expiry = current_->earliest_expiry};
        for (SegmentBudget budget; entry != current_->entries.end() && budget.admit(*entry); ++entry)
            part.entries.push_back(std::move(*entry));
        insert(part);
        const auto now_in = SieveWindow::at(part.lane, part.last_message());
        if (part.correl_key.has_fingerprints() && (has_new_keys || now_in != window)) gained_.insert(now_in);
    }
}

void SegmentTable::erase_unread(LaneId lane) {
    flush();
    if (access_ == Access::read) return;
    database_.run("DELETE FROM segment WHERE lane=?", lane);
    database_.run("DELETE FROM sieve WHERE lane=?", lane);
}

}  // namespace qm::storage
