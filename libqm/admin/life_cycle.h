#pragma once

#include <string>
#include <vector>

#include "libqm/manager/identity.h"
#include "libqm/manager/manager.h"

namespace qm {

struct ManagerSettings {
    /// Attributes of the manager object, as MQSC names and values: DEADQ, DESCR, DEFXMITQ and so on.
    std::vector<std::pair<std::string, std::string>> attributes;
    /// Defines the listener SYSTEM.LISTENER.TCP.1 on this port.
    std::optional<int> port;
    bool make_default = false;
    /// The id of the group whose members may use it, as far as they are granted rights.
    std::optional<std::uint32_t> group;
};

/// With a new key, and this process's user as the owner.
Identity new_identity(std::string_view name);

/// Creates a running manager, whole or not at all, and returns the number of its default objects.
/// Throws Error: 2100 if it exists, 2152 for a bad name.
std::size_t create_manager(const Home& home, std::string_view name, const ManagerSettings& settings);
/// Returns false if it had been started already.
bool start_manager(const Home& home, std::string_view name);
/// Resets the SYSTEM objects, and returns how many. Throws Error (2042) if `strmqm` started the manager and
/// it is still running.
std::size_t reset_manager_defaults(const Home& home, std::string_view name);

/// Returns false if it was not running.
bool end_manager(const Home& home, std::string_view name, ManagerStatus how);
/// Deletes a manager and its messages. Throws Error (2042) if it is running, and `strmqm` started it, it
/// holds messages or a process has a queue open.
void delete_manager(const Home& home, std::string_view name);

struct ManagerSummary {
    std::string name;
    ManagerStatus status = ManagerStatus::running;
    Time created;
};
ManagerSummary describe_manager(const Home& home, std::string_view name);

}  // namespace qm
