#include "libqm/queues/count.h"

#include <utility>

namespace qm {

std::uint64_t count_selected(Transaction& tx, const std::vector<Lane>& lanes, Selection selection) {
    std::uint64_t count = 0;
    for (Scan scan{tx, lanes, std::move(selection), Scan::Purpose::browse}; !scan.done();)
        scan.step(tx, UINT64_MAX, [&](Batch& batch) {
            count += batch.size();
            return true;
        });
    return count;
}

std::uint64_t count_rest(Manager& manager, Scan scan) {
    std::uint64_t count = 0;
    while (!scan.done()) {
        Snapshot tx{manager};
        scan.step(tx, UINT64_MAX, [&](const Batch& batch) {
            count += batch.size();
            return true;
        });
        tx.commit();
    }
    return count;
}

}  // namespace qm
