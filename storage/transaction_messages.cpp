// How a transaction reads, adds, changes and removes messages.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "storage/codec.h"
#include "storage/transaction_state.h"

namespace qm::storage {
namespace {

constexpr std::int32_t highest_priority = 9;

/// How many positions the batch takes in a lane.
std::int64_t width_of(const Batch& batch) {
    return batch.empty() ? 0 : batch.slots().span() - batch.slots().find(0);
}

/// A pass counts the messages that it meets, if it began at the start and nobody has moved it on.
void start_or_go_on_counting(const LaneRow& lane, Cursor& cursor) {
    if (cursor.count && (cursor.count->lane != lane.id || cursor.position > cursor.count->position))
        cursor.count.reset();
    if (cursor.position == 0) cursor.count = {lane.id, lane.horizon, lane.appended, lane.front};
}

/// Divides an entry into runs, so that the slots in `changed` have `descriptor` and the order is kept.
std::vector<Entry> divide(const Entry& whole, const Bitmap& changed, std::string_view descriptor) {
    std::vector<Entry> runs;
    std::optional<bool> in_changed_run;
    for (const Slot slot : whole.slots) {
        if (std::exchange(in_changed_run, changed.has(slot)) != changed.has(slot)) {
            runs.push_back(whole);
            runs.back().slots = {};
            if (changed.has(slot)) {
                runs.back().descriptor = descriptor;
                runs.back().own_parts = 0;
            }
        }
        runs.back().slots.add(slot);
    }
    for (Entry& run : runs) run.trim();
    return runs;
}

}  // namespace

void Transaction::State::for_each_part(const Batch& batch, const auto& change) {
    const LaneId lane = lanes.find(batch.lane()).id;
    Cursor cursor;
    for (Slot slot = batch.slots().find(0); slot != Bitmap::none;) {
        cursor.position = batch.position(slot);
        Segment* segment = segments.find(lane, cursor);
        if (segment == nullptr) return;
        Position done = segment->last + 1;
        if (const auto entry = segment->seek(cursor.position); entry != segment->entries.end()) {
            done = entry->position + entry->slots.span();
            Bitmap part = batch.slots().shifted(std::clamp<Position>(
                batch.position(0) - entry->position, -Position{Bitmap::none}, Block::most_messages));
            part &= entry->slots;
            if (!part.empty()) {
                change(*segment, entry, part);
                segments.mark_changed();
            }
        }
        if (done - batch.position(0) >= batch.slots().span()) return;
        slot = batch.slots().find(static_cast<Slot>(done - batch.position(0)));
    }
}

void Transaction::State::note_addition(LaneRow& lane, const Descriptor& descriptor) {
    lane.note(descriptor);
    const std::int64_t commit = hold.latest() + 1;
    const Lane::Kind kind = lane.lane->kind;
    if (std::exchange(lane.history.last_addition, commit) != commit && kind != Lane::Kind::sent &&
        kind != Lane::Kind::staged)
        bells.insert(lane.lane->queue);
}

void Transaction::State::place(LaneRow& lane, const Batch& batch, Position position) {
    placed = true;
    lane.depth += static_cast<std::int64_t>(batch.size());
    note_addition(lane, batch.descriptor);
    if (access == Access::read) return;
    encode_into(encoded_descriptor, batch.descriptor);
    Entry entry{batch.slice_, encoded_descriptor};
    entry.trim();
    entry.position = position;
    if (entry.block == 0) {
        entry.block = blocks.save(batch.bodies_);
    } else {
        reweigh(entry);
    }
    blocks.refer(entry.block);
    counters.live_bytes += static_cast<std::int64_t>(batch.size() * entry.typical);
    if (!batch.is_joined() || batch.loaded()) return segments.add(lane.id, std::move(entry), batch);
    Batch loaded = batch;
    load(loaded);
    segments.add(lane.id, std::move(entry), loaded);
}

void Transaction::State::reweigh(Slice& slice) {
    const bool lengths_are_even = slice.longest <= slice.typical + slice.typical / 8 + 1;
    if (lengths_are_even || slice.slots.empty() || slice.own_parts > 0) return;
    // A long unbroken run was not picked for its lengths, and a bulk move should read no block.
    if (const std::size_t count = slice.slots.count();
        count >= 64 && count == slice.slots.span() - slice.slots.find(0))
        return;
    // A larger number could make the row grow. Whoever reads the bodies reports any damage.
    damage_in(
        [&] { slice.typical = std::min(slice.typical, blocks.mean_length(slice).value_or(slice.typical)); });
}

void Transaction::State::take_out(LaneRow& lane, Entry& entry, const Bitmap& slots) {
    taken_out = true;
    lane.depth -= static_cast<std::int64_t>(slots.count());
    counters.live_bytes -= static_cast<std::int64_t>(entry.slots.count() * entry.typical);
    entry.slots -= slots;
    reweigh(entry);
    counters.live_bytes += static_cast<std::int64_t>(entry.slots.count() * entry.typical);
    if (entry.slots.empty()) blocks.release(entry.block);
}

void Transaction::State::check_whole_pass(const LaneRow& lane, const Cursor& cursor) {
    const bool may_skip = cursor.id || cursor.correl_id || cursor.floor > 0;
    if (may_skip || (access == Access::read && placed) || lane.depth <= 0) return;
    // What it has not met must have left the lane, before the pass or during it.
    const auto& count = cursor.count;
    const bool met_too_few = count && cursor.horizon >= count->horizon && lane.front == count->front &&
                             count->unmet > lane.appended - lane.depth;
    if (met_too_few || !segments.has_any(lane.id))
        database.damaged(
            fmt::format("{} holds fewer messages than its depth of {}", describe(*lane.lane), lane.depth));
}

std::optional<Batch> Transaction::next(Cursor& cursor) {
    std::optional<Batch> batch;  // Every return names it, so that it is made in the caller's place.
    const LaneRow& lane = state_->lanes.find(cursor.lane);
    if (lane.depth == 0) return batch;
    start_or_go_on_counting(lane, cursor);
    while (Segment* segment = state_->segments.find(lane.id, cursor)) {
        const auto entry = segment->seek(cursor.position);
        if (entry == segment->entries.end()) {
            cursor.position = segment->last + 1;
            continue;
        }
        const std::int64_t rank = rank_of(entry->position);
        if (rank > 0 && entry->position - make_position(rank, 0) >= cursor.horizon) {
            cursor.position = make_position(rank + 1, 0);
            continue;
        }
        if (rank > 0 && std::max(cursor.position, entry->position) < make_position(rank, cursor.floor)) {
            cursor.position = make_position(rank, cursor.floor);
            continue;
        }
        const Slot span = entry->slots.span();
        const auto passed = static_cast<Slot>(std::max<Position>(cursor.position - entry->position, 0));
        cursor.position = entry->position + std::max<Slot>(span, 1);
        if (cursor.id && cursor.id->steps_after(entry->first_id).value_or(span) >= span) continue;

        Bitmap slots = entry->slots;
        if (passed > 0) slots -= Bitmap::range(0, passed);
        if (entry->own_parts > 0 && !slots.empty()) {
            slots = slots.first(1);
            cursor.position = entry->position + slots.span();
        }
        if (cursor.count) cursor.count->unmet -= static_cast<std::int64_t>(slots.count());
        if (cursor.unclaimed_only) state_->claims.exclude_claimed(lane.id, entry->position, slots);
        if (slots.empty() && cursor.unclaimed_only) {
            const Position beyond = state_->claims.skip_runs(lane.id, cursor.position);
            if (std::exchange(cursor.position, beyond) != beyond) cursor.count.reset();
        }
        if (slots.empty()) continue;

        batch.emplace();
        decode_into(batch->descriptor, entry->descriptor);
        batch->slice_ = static_cast<const Slice&>(*entry);
        batch->slice_.slots = std::move(slots);
        batch->lane_ = lane.lane;
        if (batch->is_joined()) {
            load(*batch);
            *batch = batch->single(batch->slots().span() - 1);
        }
        break;
    }
    if (cursor.count) cursor.count->position = cursor.position;
    if (!batch) state_->check_whole_pass(lane, cursor);
    return batch;
}

void Transaction::State::load(Batch& batch) {
    if (batch.loaded()) return;
    const Slice& slice = batch.slice_;
    auto block = blocks.load(slice.block);
    if (std::size_t{slice.offset} + slice.own_parts + slice.slots.span() > block->ends.size())
        database.damaged("a message lies outside its block");
    batch.bodies_ = std::move(block);
}

void Transaction::load(Batch& batch) {
    state_->load(batch);
}

std::uint64_t Transaction::bytes_read() const {
    return state_->blocks.bytes_read() + state_->segments.bytes_read();
}

void Transaction::append(const Lane& lane, const Batch& batch, Order order) {
    if (batch.empty()) return;
    LaneRow& row = state_->lanes.change(lane);
    const std::int32_t priority =
        order == Order::priority ? std::clamp(batch.descriptor.priority, 0, highest_priority) : 0;
    state_->place(row, batch, make_position(1 + highest_priority - priority, row.horizon));
    row.history.last_put = state_->now;
    state_->segments.note_horizon(row.id, row.horizon, row.horizon + width_of(batch));
    row.horizon += width_of(batch);
    row.appended += static_cast<std::int64_t>(batch.size());
}

void Transaction::prepend(const Lane& lane, std::span<const Batch> batches) {
    if (batches.empty()) return;
    LaneRow& row = state_->lanes.change(lane);
    state_->segments.flush_new(row.id);
    for (const Batch& batch : batches) row.front += width_of(batch);
    Position position = make_position(1, 0) - row.front;
    for (const Batch& batch : batches) {
        if (!batch.empty()) state_->place(row, batch, position);
        position += width_of(batch);
    }
}

void Transaction::remove(const Batch& batch) {
    state_->for_each_part(batch, [&](Segment& /*segment*/, auto entry, const Bitmap& part) {
        LaneRow& lane = state_->lanes.change(batch.lane());
        state_->take_out(lane, *entry, part);
        lane.history.last_get = state_->now;
    });
}

void Transaction::remove_expired(const Batch& batch) {
    state_->for_each_part(batch, [&](Segment& /*segment*/, auto entry, const Bitmap& part) {
        LaneRow& lane = state_->lanes.change(batch.lane());
        state_->take_out(lane, *entry, part);
        lane.history.expired += static_cast<std::int64_t>(part.count());
    });
}

void Transaction::amend(const Batch& batch) {
    const std::string descriptor = encode(batch.descriptor);
    state_->amended = true;
    state_->for_each_part(batch, [&](Segment& segment, auto entry, const Bitmap& part) {
        if (part.count() == entry->slots.count()) {
            entry->descriptor = segment.keep(descriptor);
            entry->own_parts = 0;
        } else {
            const std::vector<Entry> runs = divide(*entry, part, segment.keep(descriptor));
            for (std::size_t added = 1; added < runs.size(); ++added) state_->blocks.refer(entry->block);
            segment.entries.insert(segment.entries.erase(entry), runs.begin(), runs.end());
        }
        if (const MessageId& correl_id = batch.descriptor.correl_id;
            !segment.correl_key.is_among(keys_for_correl_id(correl_id)))
            segment.note_correl_id(correl_id);
        lower_expiry(segment.earliest_expiry, batch.descriptor.expires);
        state_->note_addition(state_->lanes.change(batch.lane()), batch.descriptor);
    });
}

void Transaction::drop_claimed(Batch& batch) {
    state_->claims.exclude_claimed(state_->lanes.find(batch.lane()).id, batch.position(0),
                                   batch.slice_.slots);
}

Claim Transaction::claim(std::span<const Batch> batches) {
    Claim claim;
    widen(claim, batches);
    return claim;
}

void Transaction::widen(Claim& claim, std::span<const Batch> batches) {
    if (is_snapshot()) throw std::logic_error{"a snapshot cannot claim messages"};
    std::vector<ClaimedSlice> slices;
    slices.reserve(batches.size());
    for (const Batch& batch : batches) {
        const LaneRow& lane = state_->lanes.find(batch.lane());
        slices.push_back({lane.id, batch.position(0), batch.slots()});
        state_->claimed_from = std::max(state_->claimed_from.value_or(0), lane.history.last_addition);
    }
    state_->claims.post(claim, std::move(slices));
}

}  // namespace qm::storage
