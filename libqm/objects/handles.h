#pragma once

#include <string>
#include <vector>

#include "libqm/manager/manager.h"
#include "storage/files/lock.h"
#include "storage/files/register.h"

// The register of open handles: which processes have which queues open. It is kept outside the store, so it
// costs no commit, and a handle goes the moment that its process dies.

namespace qm {

/// A queue that some process has open.
struct HandleStatus {
    /// Bits of `access`, with the values of IBM's open options.
    static constexpr std::int32_t shared_input = 2, exclusive_input = 4, browse = 8, output = 16,
                                  inquire = 32, set = 64;
    static constexpr std::int32_t input = shared_input | exclusive_input;

    /// The name that was opened, and the local queue that it led to.
    std::string name;
    std::string queue;
    std::int32_t access = 0;
    std::string application;
    std::int32_t process = 0;
    std::uint32_t user = 0;
    /// When the process first opened a queue.
    Time connected;
    /// The SVRCONN of an MQI client.
    std::string channel;

    [[nodiscard]] bool has(std::int32_t any_of) const { return (access & any_of) != 0; }
    /// 16 hex digits that all the handles of one process share.
    [[nodiscard]] std::string connection() const;

    static void fields(auto& field) {
        field(1, &HandleStatus::name);
        field(2, &HandleStatus::queue);
        field(3, &HandleStatus::access);
        field(4, &HandleStatus::application);
        field(5, &HandleStatus::process);
        field(6, &HandleStatus::user);
        field(7, &HandleStatus::connected);
        field(8, &HandleStatus::channel);
    }
};

/// What an MQI program says of itself.
struct Opener {
    /// Empty: the name of the process.
    std::string_view application;
    std::string_view channel;
};

/// Lists a handle of this process in the register, for as long as it lives.
class ListedHandle {
public:
    ListedHandle() = default;
    /// For input, throws Error (2042) if another handle has the queue to itself.
    ListedHandle(Manager& manager, std::string_view name, std::string_view queue, std::int32_t access,
                 const Opener& opener = {});
    /// Lists a client's connection, and no queue.
    ListedHandle(Manager& manager, const Opener& client) : ListedHandle(manager, "", "", 0, client) {}

private:
    std::optional<storage::Register::Entry> entry_;
};

/// Throws Error (2042) if a handle has the local queue to itself. It is for whatever moves messages off it.
void require_shared_input(Manager& manager, std::string_view queue);

/// Keeps out further consumers of a queue for as long as it lives. Call it once the handle is listed: each
/// opener shows itself before it looks for the others, so two can never both succeed. Throws Error (2042).
storage::RangeLock hold_exclusive_input(Manager& manager, std::string_view queue);

/// The handles that are open on a manager at one moment.
class OpenHandles {
public:
    explicit OpenHandles(Manager& manager);

    /// By connection, and then by queue.
    [[nodiscard]] const std::vector<HandleStatus>& all() const { return handles_; }
    /// An entry for each connection of an MQI client.
    [[nodiscard]] const std::vector<HandleStatus>& clients() const { return clients_; }
    /// IPPROCS and OPPROCS of a local queue.
    [[nodiscard]] std::size_t inputs(std::string_view queue) const;
    [[nodiscard]] std::size_t outputs(std::string_view queue) const;

private:
    [[nodiscard]] std::size_t count(std::string_view queue, std::int32_t access) const;

    std::vector<HandleStatus> handles_, clients_;
};

}  // namespace qm
