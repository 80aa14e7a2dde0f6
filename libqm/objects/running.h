#pragma once

#include <optional>
#include <set>
#include <vector>

#include "libqm/base/process.h"
#include "libqm/objects/object.h"

// Which listeners and services are running. A listener opens no socket: it lets a CONNAME find its manager.

namespace qm {

class Transaction;

/// Nothing if the listener or service is not running. A service runs for as long as its process lives.
std::optional<Time> running_since(Transaction& tx, const Object& object);
/// Starts or stops a listener, until the manager is next started.
void set_running(Transaction& tx, const Object& listener, std::optional<Time> since);
void forget_running(Transaction& tx, const Object& object);

/// The process of a service with SERVTYPE(SERVER), named after the service.
struct ServiceProcess {
    static constexpr std::string_view record_kind = "service-process";

    Process process;
    Time since;

    static void fields(auto& field) {
        field(1, &ServiceProcess::process);
        field(2, &ServiceProcess::since);
    }
};

/// Nothing unless it is alive.
std::optional<ServiceProcess> service_process(Transaction& tx, std::string_view service);

/// A runmqlsr, named after its port. It ends when its record goes.
struct ListenerProcess {
    static constexpr std::string_view record_kind = "listener-process";

    Process process;
    Time since;
    std::int64_t port = 0;
    /// The name under which DISPLAY LSSTATUS shows it.
    std::string name;

    static void fields(auto& field) {
        field(1, &ListenerProcess::process);
        field(2, &ListenerProcess::since);
        field(3, &ListenerProcess::port);
        field(4, &ListenerProcess::name);
    }
};

/// Those that are alive.
std::vector<ListenerProcess> listener_processes(Transaction& tx);

inline constexpr std::int64_t default_port = 1414;
std::int64_t port_of(const Object& listener);
/// Those of runmqlsr and of TCP listeners. Only the SYSTEM pattern needs to be started for that.
std::set<std::int64_t> listening_ports(Transaction& tx);

/// Whether the manager answers remote administration.
bool command_server_runs(Transaction& tx);
/// Lasts until the manager is next started.
void set_command_server(Transaction& tx, bool running);

}  // namespace qm
