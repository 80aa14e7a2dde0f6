// Delivery::spread: storing a batch for a cluster queue.

#include "libqm/delivery/delivery.h"
#include "libqm/routing/round_robin.h"

namespace qm {

void Delivery::spread(Inlet& inlet, Batch& batch, std::uint32_t hops, Outcome& outcome, bool is_copy) {
    if (batch.empty()) return;
    const Workload& workload = *inlet.route.workload;
    for (const Share& share : deal(tx_, workload, batch, handle(), rehearsing_)) {
        Batch part = batch.only(share.slots);
        if (!share.candidate->local) {
            inlet.lane.tag = share.candidate->path.channel;
            inlet.route.onward = workload.onward(*share.candidate, share.bound);
            store(inlet, part, hops, is_copy);
            continue;
        }
        cap_expiry(inlet, part.descriptor);
        const Address here{workload.name(), tx_.manager_name()};
        Inlet& own = this->inlet(here);
        Outcome local = admit(own, here, part);
        if (!is_copy && !own.stream_queue.empty()) stream(own, part, local);
        part.keep(part.slots().first(local.accepted));
        store(own, part, hops, is_copy);
        if (!local.refusal) continue;
        // An outcome tells of a batch's first messages, so none after the refused one may be stored.
        const std::size_t offered = batch.size();
        batch.keep(storage::Bitmap::range(0, share.slots.first(local.accepted + 1).span() - 1));
        outcome = {batch.size(), is_temporary(local.refusal->reason()) ? offered - batch.size() : 1,
                   local.refusal};
    }
}

}  // namespace qm
