#include "storage/sql/lane_table.h"

#include <fmt/format.h>

#include "storage/codec.h"
#include "storage/sql/checksum.h"

namespace qm::storage {
namespace {

NamedChecksum lane_checksum(const LaneRow& row, std::string_view history) {
    return {
        checksum_of(row.lane->queue),
        checksum_of(static_cast<std::int64_t>(row.lane->kind), row.lane->tag, row.id, row.depth, row.horizon,
                    row.front, row.earliest_expiry.time_since_epoch().count(), row.appended, history)};
}

[[noreturn]] void lane_damaged(const Database& database, const Query& row) {
    database.damaged(fmt::format("the depth and counts of queue {} fail their checksum", row.bytes(0)));
}

/// A damaged name misleads a search, which then ends beside it.
void check_queue_name(const Database& database, const Query& row) {
    if (!NamedChecksum{checksum_of(row.bytes(0))}.covers_name(database, row.integer(10)))
        lane_damaged(database, row);
}

}  // namespace

void LaneRow::note(const Descriptor& descriptor) {
    lower_expiry(earliest_expiry, descriptor.expires);
    if (descriptor.dead_letter) history.holds_dead_letters = true;
    if (descriptor.put_time >= history.newest_put) {
        history.newest_put = descriptor.put_time;
    } else if (history.oldest_latecomer == Time{} || descriptor.put_time < history.oldest_latecomer) {
        history.oldest_latecomer = descriptor.put_time;
    }
}

LaneRow read_lane(const Database& database, const Query& row) {
    LaneRow found{
        .lane = std::make_shared<Lane>(Lane{
            std::string{row.bytes(0)}, static_cast<Lane::Kind>(row.integer(1)), std::string{row.bytes(2)}}),
        .id = row.integer(3),
        .depth = row.integer(4),
        .horizon = row.integer(5),
        .front = row.integer(6),
        .earliest_expiry = Time{Duration{row.integer(7)}},
        .appended = row.integer(8)};
    if (!lane_checksum(found, row.bytes(9)).covers_all(database, row.integer(10)))
        lane_damaged(database, row);
    decode_into(found.history, row.bytes(9));
    return found;
}

void write_lane(Database& database, const LaneRow& row) {
    const std::string history = encode(row.history);
    database.run("REPLACE INTO lane VALUES(?,?,?,?,?,?,?,?,?,?,?)", row.lane->queue,
                 static_cast<std::int64_t>(row.lane->kind), row.lane->tag, row.id, row.depth, row.horizon,
                 row.front, row.earliest_expiry.time_since_epoch().count(), row.appended, Blob{history},
                 lane_checksum(row, history).value());
}

std::string describe(const Lane& lane) {
    return fmt::format("queue {}{}{}", lane.queue, lane.tag.empty() ? "" : ", lane ", lane.tag);
}

std::map<Lane, LaneRow>& LaneTable::rows_of(std::string_view queue) {
    if (const auto known = queues_.find(queue); known != queues_.end()) return known->second;
    std::map<Lane, LaneRow> rows;
    for (Query row = database_.query("SELECT * FROM lane WHERE queue>=? ORDER BY queue", queue);
         row.step();) {
        if (row.bytes(0) != queue) {
            check_queue_name(database_, row);
            break;
        }
        const LaneRow found = read_lane(database_, row);
        rows[*found.lane] = found;
    }
    if (!queue.empty() && !rows.contains(Lane{std::string{queue}}))
        if (Query row = database_.query("SELECT * FROM lane WHERE queue<? ORDER BY queue DESC", queue);
            row.step())
            check_queue_name(database_, row);
    return queues_.emplace(queue, std::move(rows)).first->second;
}

LaneRow& LaneTable::row(const Lane& lane) {
    for (LaneRow* recent : recent_)
        if (recent != nullptr && *recent->lane == lane) return *recent;
    LaneRow& found = rows_of(lane.queue)[lane];
    if (!found.lane) found.lane = std::make_shared<Lane>(lane);
    recent_ = {&found, recent_[0]};
    return found;
}

LaneRow& LaneTable::change(const Lane& lane) {
    LaneRow& found = row(lane);
    if (found.id == 0) found.id = counters_.reserve(1);
    found.changed = true;
    return found;
}

std::vector<const LaneRow*> LaneTable::of_queue(std::string_view queue) {
    std::vector<const LaneRow*> stored;
    for (const auto& [lane, found] : rows_of(queue))
        if (found.id != 0) stored.push_back(&found);
    return stored;
}

std::int64_t LaneTable::depth(std::string_view queue) {
    std::int64_t total = 0;
    for (const auto& [lane, found] : rows_of(queue))
        if (lane.kind <= Lane::Kind::ready) total += found.depth;
    return total;
}

void LaneTable::erase(const Lane& lane) {
    if (row(lane).id != 0) erased_.push_back(lane);
    recent_ = {};
    rows_of(lane.queue).erase(lane);
}

void LaneTable::flush() {
    for (const Lane& lane : std::exchange(erased_, {}))
        database_.run("DELETE FROM lane WHERE queue=? AND kind=? AND tag=?", lane.queue,
                      static_cast<std::int64_t>(lane.kind), lane.tag);
    for (auto& [queue, rows] : queues_) {
        for (auto& [lane, found] : rows) {
            if (!std::exchange(found.changed, false)) continue;
            if (found.depth == 0) {
                found.earliest_expiry = {};
                found.history.note_empty();
            }
            write_lane(database_, found);
        }
    }
}

}  // namespace qm::storage
