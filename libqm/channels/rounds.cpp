#include "libqm/channels/rounds.h"

#include "libqm/channels/forwarder.h"

namespace qm {

ForwardReport retry_stalled_channels(const Home& home) {
    Forwarder forwarder{Neighbours{home}, Forwarder::Purpose::passing};
    forwarder.schedule_stalled();
    return forwarder.run();
}

ForwardReport run_channels(const Home& home, const std::vector<std::string>& managers, Timers timers) {
    storage::remove_drafts(home.spool_folder());
    Forwarder forwarder{Neighbours{home}, Forwarder::Purpose::running, timers};
    for (const std::string& manager : managers)
        forwarder.schedule(manager, {.thorough = true, .retry_now = timers == Timers::ignored});
    return forwarder.run();
}

}  // namespace qm
