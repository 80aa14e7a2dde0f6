#include "libqm/queues/age.h"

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

}  // namespace qm
