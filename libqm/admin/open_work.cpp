#include "libqm/admin/open_work.h"

#include <algorithm>

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/check.h"
#include "libqm/transport/status.h"

namespace qm {

std::vector<OpenWork> open_work(Manager& manager) {
    Snapshot tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    std::vector<OpenWork> work;
    for (const ChannelStatus& status : channel_statuses(tx))
        if (status.unacknowledged > 0)
            work.push_back({status.transmission_queue, status.channel, status.peer});
    for (const Object& queue : list_objects(tx, ObjectClass::queue))
        if (std::ranges::count(work, queue.name, &OpenWork::queue) == 0 && queue_in_use(tx, queue.name))
            work.push_back({queue.name});
    return work;
}

}  // namespace qm
