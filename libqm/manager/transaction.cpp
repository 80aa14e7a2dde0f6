#include "libqm/manager/transaction.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/manager/agenda.h"
#include "libqm/manager/backlog_note.h"
#include "storage/system.h"

namespace qm {

Transaction::Transaction(Manager& manager, Manager::Need need, storage::Access access, Sync sync)
    : manager_(manager), store_(manager.store(), access, sync), now_(storage::system().now()) {
    auto identity = find<Identity>("");
    if (!identity) storage::codec::malformed();
    identity_ = std::move(*identity);
    if (identity_.name != manager.name())
        throw Error{Reason::q_mgr_name_error,
                    fmt::format("the folder of {} holds the store of {}", manager.name(), identity_.name),
                    "A manager cannot be renamed or copied by moving its folder. Move it back."};
    if (need == Manager::Need::running) require_running();
}

void Transaction::require_running() const {
    if (identity_.status == ManagerStatus::running) return;
    throw Error{Reason::q_mgr_not_available, fmt::format("queue manager {} has been ended", manager_name()),
                fmt::format("Start it: strmqm {}", shell_quoted(manager_name()))};
}

void Transaction::note_outgoing(const Lane& lane) {
    outgoing_ = true;
    outgoing_lanes_.insert(lane);
}

void Transaction::commit(Sync sync) {
    if (is_snapshot()) return store_.commit();
    // Work may leave more, as a report does that goes to a topic or a triggered queue.
    while (!last_work_.empty())
        for (const auto& work : std::exchange(last_work_, {})) work();
    if (outgoing_) {
        note_new_backlog(manager_.home(), manager_name());
        Outgoing& outgoing = manager_.outgoing();
        if (outgoing.commits++ == 0) outgoing.since = now_;
        for (const Lane& lane : outgoing_lanes_) {
            outgoing.horizons[{lane.queue, lane.tag}] = store_.state(lane).horizon;
            if (lane.kind == Lane::Kind::ready) add_to_agenda(*this, lane.queue);
        }
    }
    store_.commit(sync);
    for (const DeadLettered& dead : dead_lettered_) add_to(manager_.outgoing().dead_lettered, dead);
}

}  // namespace qm
