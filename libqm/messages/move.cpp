
#include "libqm/messages/move.h"

#include <utility>

#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/mover.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/audit.h"

namespace qm {

MoveTally move_messages(Manager& manager, MoveRequest request) {
    Connection connection{manager};
    Snapshot tx = connection.read(Sync::later);
    const std::string source = resolve_for_get(tx, request.queue).name;
    if (const Route route = resolve(tx, request.destination); route.failure) throw Error{*route.failure};
    require_rights(
        tx, {RequiredAuthority::on_queue(request.queue, request.copy ? Authority::browse : Authority::get),
             authority_to_put(tx, request.destination)});
    const auto direct = [&](Transaction& /*tx*/, Descriptor& descriptor) -> Target {
        if (request.rewrite) request.rewrite(descriptor);
        return request.destination;
    };
    Mover mover{Scan{tx, free_lanes(tx, source), std::move(request.selection), Scan::Purpose::take},
                {.direct = direct, .copy = request.copy}};
    tx.commit();
    std::uint64_t recorded = 0;
    connection.move(mover, request.pace, [&](Transaction& step) {
        if (const std::uint64_t more = mover.tally().moved - std::exchange(recorded, mover.tally().moved))
            audit(step,
                  {request.copy ? "copy" : "move", source, "to " + to_string(request.destination), more});
    });
    MoveTally tally = mover.tally();
    if (mover.halted()) tally.refusals.push_back(*mover.halted());
    return tally;
}

}  // namespace qm
