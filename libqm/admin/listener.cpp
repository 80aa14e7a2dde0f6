#include "libqm/admin/listener.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/channels/follow.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/running.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"

namespace qm {
namespace {

std::string free_listener_name(Transaction& tx, const std::vector<ListenerProcess>& others) {
    for (int number = 1;; ++number) {
        std::string name = fmt::format("SYSTEM.LISTENER.TCP.{}", number);
        if (!find_object(tx, ObjectClass::listener, name) &&
            std::ranges::count(others, name, &ListenerProcess::name) == 0)
            return name;
    }
}

void register_listener(Manager& manager, std::int64_t port) {
    Transaction tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::ctrl)});
    const std::vector<ListenerProcess> others = listener_processes(tx);
    if (const auto other = std::ranges::find(others, port, &ListenerProcess::port); other != others.end())
        throw Error{Reason::object_in_use,
                    fmt::format("process {} is listening for {} on port {}", other->process.pid,
                                manager.name(), port),
                    fmt::format("End it first: endmqlsr -w -m {}", shell_quoted(manager.name()))};
    const ListenerProcess own{Process::current(), tx.now(), port, free_listener_name(tx, others)};
    tx.save(std::to_string(port), own);
    audit(tx, {"start listener", own.name, fmt::format("PORT({})", port)});
    tx.commit();
}

}  // namespace

void listen(Manager& manager, std::int64_t port, const AfterRound& after_round) {
    register_listener(manager, port);
    // A sender that was started first has found nobody on the port.
    if (!after_round(retry_stalled_channels(manager.home()))) return;
    follow_channels(manager.home(), {manager.name()}, [&](const ForwardReport& round) {
        if (!manager.home().has(manager.name()) || !after_round(round)) return false;
        const auto own = Snapshot{manager}.find<ListenerProcess>(std::to_string(port));
        return own && own->process == Process::current();
    });
}

std::size_t end_listeners(Manager& manager, bool wait) {
    Transaction tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::ctrl)});
    const std::vector<ListenerProcess> alive = listener_processes(tx);
    for (const auto& listener : tx.list<ListenerProcess>())
        tx.erase<ListenerProcess>(std::to_string(listener.port));
    for (const ListenerProcess& listener : alive) audit(tx, {"stop listener", listener.name});

    std::size_t ended = alive.size();
    for (const Object& listener : list_objects(tx, ObjectClass::listener)) {
        if (tx.identity().status != ManagerStatus::running || !running_since(tx, listener)) continue;
        set_running(tx, listener, std::nullopt);
        audit(tx, {"stop listener", listener.name});
        ++ended;
    }
    tx.commit();

    for (const ListenerProcess& listener : alive)
        if (wait && !listener.process.wait_for_end(std::chrono::seconds{30}))
            throw Error{Exit::try_later, fmt::format("the listener on port {} has not ended", listener.port),
                        fmt::format("It may have been suspended: kill -CONT {}", listener.process.pid)};
    return ended;
}

void initiate_channels(Manager& manager, const AfterRound& after_round) {
    {
        Snapshot tx{manager};
        require_rights(tx, {RequiredAuthority::on_manager(Authority::ctrl)});
    }
    follow_channels(manager.home(), {manager.name()}, [&](const ForwardReport& round) {
        return manager.home().has(manager.name()) && after_round(round) &&
               Snapshot{manager, Manager::Need::any_state}.identity().status == ManagerStatus::running;
    });
}

}  // namespace qm
