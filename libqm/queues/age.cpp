#include "libqm/queues/age.h"

#include <algorithm>

#include "libqm/manager/transaction.h"
#include "libqm/queues/queue.h"

namespace qm {
namespace {

/// Among the first `max_batches` of each priority, and all that were put back ahead of those.
Time oldest_in(Transaction& tx, const Lane& lane, std::uint64_t max_batches) {
    constexpr storage::Position one_rank = storage::Position{1} << storage::arrival_bits;
    Time oldest = Time::max();
    storage::Cursor cursor{lane};
    for (std::uint64_t seen = 0; const auto batch = tx.store().next(cursor);) {
        oldest = std::min(oldest, batch->descriptor.put_time);
        const storage::Position position = batch->position(0);
        if (position < one_rank || ++seen < max_batches) continue;
        cursor.position = position - storage::arrival_of(position) + one_rank;
        seen = 0;
    }
    return oldest;
}

}  // namespace

Time oldest_put_time(Transaction& tx, std::string_view queue) {
    constexpr std::uint64_t batches_to_glance_at = 100;
    Time oldest = Time::max();
    for (const Lane& lane : visible_lanes(tx, queue)) {
        oldest = std::min(oldest, oldest_in(tx, lane, batches_to_glance_at));
        const Time latecomer = tx.store().state(lane).history.oldest_latecomer;
        if (latecomer != Time{} && latecomer < oldest)
            oldest = std::min(oldest, oldest_in(tx, lane, UINT64_MAX));
    }
    return oldest == Time::max() ? Time{} : oldest;
}

QueueActivity queue_activity(Transaction& tx, std::string_view queue) {
    QueueActivity activity;
    for (const storage::LaneState& state : tx.store().lanes(queue)) {
        if (state.lane.kind != Lane::Kind::ready) continue;
        activity.last_put = std::max(activity.last_put, state.history.last_put);
        activity.last_get = std::max(activity.last_get, state.history.last_get);
    }
    return activity;
}

}  // namespace qm
