// How a transaction removes many messages at once, and keeps its hold on the store short.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "storage/codec.h"
#include "storage/transaction_state.h"

namespace qm::storage {
namespace {

// Effort is counted in bytes of bodies. These cost as much to remove as so many bytes do.
constexpr std::uint64_t effort_for_row = 16 << 10;
constexpr std::uint64_t effort_for_slice = 256;

/// Reads one member of an encoded descriptor.
struct ExpiryOnly {
    Time expires;

    static void fields(auto& field) { field(4, &ExpiryOnly::expires); }
};

std::uint64_t effort_for(const Entry& entry) {
    return effort_for_slice + entry.descriptor.size() + entry.slots.count() * entry.typical;
}

}  // namespace

bool Transaction::State::clear_some(LaneRow& lane) {
    const std::int64_t depth = lane.depth;
    bool has_more = false;
    damage_in([&] {
        for (Cursor cursor; Segment* segment = segments.find(lane.id, cursor);) {
            has_more = lane.depth < depth && clearing_effort >= Effort::step;
            if (has_more) return;
            clearing_effort += effort_for_row;
            for (Entry& entry : segment->entries) {
                if (entry.slots.empty()) continue;
                clearing_effort += effort_for(entry);
                take_out(lane, entry, Bitmap{entry.slots});
            }
            segments.mark_changed();
            cursor.position = segment->last + 1;
        }
    });
    if (has_more && lane.depth > 0) return false;
    if (std::exchange(lane.depth, 0) != 0 || has_more) {
        segments.erase_unread(lane.id);
        taken_out = miscounted = true;
    }
    return true;
}

/// The rows stay as they are, and their id passes to a staged lane. If this process dies, the next put clears
/// it.
void Transaction::State::set_aside(LaneRow& lane) {
    if (access == Access::write) {
        if (!leftovers) {
            const std::int64_t number = counters.reserve(1);
            leftovers = Leftovers{number, claims.hold_staging(number)};
        }
        const Lane staged{"", Lane::Kind::staged, fmt::format("{}.{}", leftovers->number, lane.id)};
        LaneRow& heir = lanes.change(staged);
        auto name = heir.lane;
        heir = lane;
        heir.lane = std::move(name);
        leftovers->lanes.push_back(staged);
    }
    lane.id = counters.reserve(1);
    lane.depth = 0;
    lane.earliest_expiry = {};
    lane.history.note_empty();
}

void Transaction::clear_leftovers(Store& store, std::vector<Lane> lanes) {
    try {
        while (!lanes.empty()) {
            Transaction tx{store};
            State& state = *tx.state_;
            while (!lanes.empty() && state.clearing_effort < Effort::step &&
                   state.clear_some(state.lanes.change(lanes.back()))) {
                state.lanes.erase(lanes.back());
                lanes.pop_back();
            }
            tx.commit(Sync::later);
        }
    } catch (const Failure&) {
        return;  // The commit that was asked for stands, and the next put clears the rest.
    }
}

std::uint64_t Transaction::clear(const Lane& lane) {
    const std::int64_t depth = state_->lanes.find(lane).depth;
    if (depth == 0) return 0;
    LaneRow& row = state_->lanes.change(lane);
    if (!state_->clear_some(row)) state_->set_aside(row);
    return static_cast<std::uint64_t>(depth);
}

std::uint64_t Transaction::expire_row(const Lane& lane, const ExpiringRow& place, Time now,
                                      const std::function<void(const Batch&)>& before_removing) {
    LaneRow& row = state_->lanes.change(lane);
    Segment* segment = nullptr;
    if (damage_in([&] { segment = state_->segments.find(row.id, {.position = place.last}); }))
        lower_expiry(row.earliest_expiry, place.expires);
    if (segment == nullptr) return effort_for_row;
    std::uint64_t effort = effort_for_row;
    Time earliest;
    for (Entry& entry : segment->entries) {
        if (entry.slots.empty()) continue;
        const Time expires = decode<ExpiryOnly>(entry.descriptor).expires;
        if (expires != Time{} && expires <= now) {
            effort += effort_for(entry);
            Batch batch;
            decode_into(batch.descriptor, entry.descriptor);
            batch.slice_ = static_cast<const Slice&>(entry);
            batch.lane_ = row.lane;
            drop_claimed(batch);
            if (!batch.empty()) {
                if (before_removing) before_removing(batch);
                state_->take_out(row, entry, batch.slots());
                state_->segments.mark_changed();
                row.history.expired += static_cast<std::int64_t>(batch.size());
            }
        }
        if (!entry.slots.empty()) lower_expiry(earliest, expires);
    }
    if (std::exchange(segment->earliest_expiry, earliest) != earliest) state_->segments.mark_changed();
    lower_expiry(row.earliest_expiry, earliest);
    return effort;
}

bool Transaction::expire(const Lane& lane, Time now, const std::function<void(const Batch&)>& before_removing,
                         Effort effort) {
    const Time earliest = state_->lanes.find(lane).earliest_expiry;
    if (earliest == Time{} || earliest > now) return true;

    LaneRow& row = state_->lanes.change(lane);
    row.earliest_expiry = {};
    const std::int64_t before = row.history.expired;
    std::uint64_t spent = 0;
    for (ExpiringRow place; state_->segments.next_to_expire(row.id, place);) {
        const bool has_done_enough =
            spent >= effort.most &&
            std::cmp_greater_equal(row.history.expired - before, effort.least_removed);
        if (place.expires > now || has_done_enough) {
            lower_expiry(row.earliest_expiry, place.expires);
            return place.expires > now;
        }
        spent += expire_row(lane, place, now, before_removing);
    }
    return true;
}

}  // namespace qm::storage
