#include "libqm/channels/forward.h"

#include <fmt/format.h>

#include <functional>

#include "libqm/channels/forwarder.h"
#include "libqm/manager/backlog_note.h"

namespace qm {
namespace {

/// A spool or a note that cannot be read must not fail the command that came to forward.
ForwardReport forward_with(Manager& manager, const std::function<void(Forwarder&)>& plan) {
    try {
        Forwarder forwarder{Neighbours{manager}};
        plan(forwarder);
        return forwarder.run();
    } catch (const std::exception&) {
        return {.stalls = {{.manager = manager.name(), .cause = current_error()}}};
    }
}

void schedule_stalled(Forwarder& forwarder, const Home& home) {
    for (const std::string& manager : managers_with_backlog(home))
        forwarder.schedule(manager, {.busy = true, .retry_now = true});
}

}  // namespace

ForwardReport forward(Manager& manager) {
    if (manager.outgoing().commits == 0) return {};
    return forward_with(manager,
                        [&](Forwarder& forwarder) { forwarder.schedule(manager.name(), {.busy = true}); });
}

ForwardReport receive_pending(Manager& manager) {
    return forward_with(manager, [&](Forwarder& forwarder) {
        const Home& home = manager.home();
        if (!storage::list_folder(home.inbox(manager.name())).empty()) forwarder.schedule(manager.name(), {});
        for (const std::string& other : managers_with_backlog(home))
            if (other != manager.name() && may_have_backlog_for(home, other, manager.name()))
                forwarder.schedule(other, {.peers = {manager.name()}});
    });
}

ForwardReport forward_after_change(Manager& manager) {
    return forward_with(manager, [&](Forwarder& forwarder) {
        forwarder.schedule(manager.name(), {.thorough = true, .retry_now = true});
        schedule_stalled(forwarder, manager.home());
    });
}

ForwardReport retry_stalled_channels(const Home& home) {
    Forwarder forwarder{Neighbours{home}};
    schedule_stalled(forwarder, home);
    return forwarder.run();
}

ForwardReport run_channels(const Home& home, const std::vector<std::string>& managers, Timers timers) {
    storage::remove_drafts(home.spool_folder());
    Forwarder forwarder{Neighbours{home}, timers};
    for (const std::string& manager : managers)
        forwarder.schedule(manager, {.thorough = true, .retry_now = timers == Timers::ignored});
    return forwarder.run();
}

}  // namespace qm
