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
    /// The values are those of IBM's open options: MQOO_INPUT_SHARED, MQOO_BROWSE and MQOO_OUTPUT.
    enum class Access { input = 2, browse = 8, output = 16 };

    /// The name that was opened, and the local queue that it led to.
    std::string name;
    std::string queue;
    Access access = Access::input;
    std::string application;
    std::int32_t process = 0;
    std::uint32_t user = 0;
    /// When the process first opened a queue.
    Time connected;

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
    }
};

/// Lists a handle of this process in the register, for as long as it lives.
class ListedHandle {
public:
    ListedHandle() = default;
    /// For input, throws Error (2042) if another handle has the queue to itself.
    ListedHandle(Manager& manager, std::string_view name, std::string_view queue,
                 HandleStatus::Access access);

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
    /// IPPROCS and OPPROCS of a local queue.
    [[nodiscard]] std::size_t inputs(std::string_view queue) const;
    [[nodiscard]] std::size_t outputs(std::string_view queue) const;

private:
    [[nodiscard]] std::size_t count(std::string_view queue, HandleStatus::Access access) const;

    std::vector<HandleStatus> handles_;
};

}  // namespace qm
