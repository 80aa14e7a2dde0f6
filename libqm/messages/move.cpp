
#include "libqm/messages/move.h"

#include <utility>

#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/mover.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/selection_text.h"
#include "libqm/rights/audit.h"

namespace qm {

MoveTally move_messages(Manager& manager, MoveRequest request) {
    Connection connection{manager};
    Snapshot tx = connection.read(Sync::later);
    const std::string source = resolve_for_get(tx, request.queue).name;
    if (!request.copy) require_shared_input(manager, source);
    if (const Route route = resolve(tx, request.destination); route.failure) throw Error{*route.failure};
    require_rights(
        tx, {RequiredAuthority::on_queue(request.queue, request.copy ? Authority::browse : Authority::get),
             authority_to_put(tx, request.destination)});
    const auto direct = [&](Transaction& /*tx*/, Descriptor& descriptor) -> Target {
        if (request.rewrite) request.rewrite(descriptor);
        return request.destination;
    };
    const AuditEvent event{.action = request.copy ? "copy" : "move",
                           .object = source,
                           .detail = "to " + to_string(request.destination),
                           .selection = request.selection.message_test ? "" : to_string(request.selection)};
    MessageList moved;
    const auto note = [&](Transaction& /*tx*/, const Batch& batch, const Target& /*target*/) {
        moved.add(batch);
    };
    Mover mover{Scan{tx, free_lanes(tx, source), std::move(request.selection), Scan::Purpose::take},
                {.direct = direct, .copy = request.copy, .after_moving = note}};
    tx.commit();
    connection.move(mover, request.pace,
                    [&](Transaction& step) { audit(step, event, std::exchange(moved, {})); });
    MoveTally tally = mover.tally();
    if (mover.halted()) tally.refusals.push_back(*mover.halted());
    return tally;
}

}  // namespace qm
