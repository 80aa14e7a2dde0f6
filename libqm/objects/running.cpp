#include "libqm/objects/running.h"

#include <fmt/format.h>

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"

namespace qm {
namespace {

constexpr std::string_view command_server_state = "command server";

struct RunState {
    static constexpr std::string_view record_kind = "running";

    /// The start of the manager during which this was decided.
    Time manager_started;
    std::optional<Time> since;

    static void fields(auto& field) {
        field(1, &RunState::manager_started);
        field(2, &RunState::since);
    }
};

std::string run_state_name(const Object& object) {
    return fmt::format("{} {}", type_info(object.type).word, object.name);
}

}  // namespace

std::optional<Time> running_since(Transaction& tx, const Object& object) {
    if (object.type == ObjectType::service) {
        const auto server = service_process(tx, object.name);
        return server ? std::optional{server->since} : std::nullopt;
    }
    if (!object.is("TRPTYPE", "TCP")) return std::nullopt;
    const auto state = tx.find<RunState>(run_state_name(object));
    if (state && state->manager_started == tx.identity().started) return state->since;
    const Time started = std::max(tx.identity().started, manager_object(tx).created);
    if (object.is("CONTROL", "MANUAL") || object.altered > started) return std::nullopt;
    return started;
}

void set_running(Transaction& tx, const Object& listener, std::optional<Time> since) {
    tx.save(run_state_name(listener), RunState{tx.identity().started, since});
}

void forget_running(Transaction& tx, const Object& object) {
    tx.erase<RunState>(run_state_name(object));
    if (object.type == ObjectType::service) tx.erase<ServiceProcess>(object.name);
}

std::optional<ServiceProcess> service_process(Transaction& tx, std::string_view service) {
    auto server = tx.find<ServiceProcess>(service);
    return server && server->process.is_alive() ? server : std::nullopt;
}

std::vector<ListenerProcess> listener_processes(Transaction& tx) {
    auto listeners = tx.list<ListenerProcess>();
    std::erase_if(listeners, [](const ListenerProcess& listener) { return !listener.process.is_alive(); });
    return listeners;
}

std::int64_t port_of(const Object& listener) {
    const std::int64_t port = listener.number("PORT");
    return port == 0 ? default_port : port;
}

std::set<std::int64_t> listening_ports(Transaction& tx) {
    std::set<std::int64_t> ports;
    for (const Object& listener : list_objects(tx, ObjectClass::listener))
        if (listener.is("TRPTYPE", "TCP") &&
            (listener.name != type_info(listener.type).pattern || running_since(tx, listener)))
            ports.insert(port_of(listener));
    for (const ListenerProcess& listener : listener_processes(tx)) ports.insert(listener.port);
    return ports;
}

bool command_server_runs(Transaction& tx) {
    const auto state = tx.find<RunState>(command_server_state);
    return !state || state->since;
}

void set_command_server(Transaction& tx, bool running) {
    if (running == command_server_runs(tx)) return;
    tx.save(command_server_state, RunState{.since = running ? std::optional{tx.now()} : std::nullopt});
}

}  // namespace qm
