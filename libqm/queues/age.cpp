#include "libqm/queues/age.h"

#include <algorithm>

#include "libqm/manager/transaction.h"
#include "libqm/queues/queue.h"

namespace qm {

Time oldest_put_time(Transaction& tx, std::string_view queue, std::uint64_t max_batches) {
    Time oldest;
    for (const Lane& lane : visible_lanes(tx, queue)) {
        storage::Cursor cursor{lane};
        for (std::uint64_t seen = 1; const auto batch = tx.store().next(cursor); ++seen) {
            if (oldest == Time{} || batch->descriptor.put_time < oldest) oldest = batch->descriptor.put_time;
            if (seen < max_batches) continue;
            const storage::Position position = batch->position(0);
            cursor.position =
                position - storage::arrival_of(position) + (storage::Position{1} << storage::arrival_bits);
            seen = 0;
        }
    }
    return oldest;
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
