#pragma once

#include <functional>
#include <optional>

#include "libqm/manager/manager.h"
#include "storage/files/watcher.h"

namespace qm {

/// Waits for something to change on a manager, and takes in what channels bring meanwhile.
class Arrivals {
public:
    /// No event tells of a dead consumer's claim, a timer, or a file from another host on a shared spool.
    static constexpr Duration slow_poll = std::chrono::seconds{1};

    explicit Arrivals(Manager& manager) : manager_(manager) {}

    /// Starts a wait that lasts `patience`. `Duration::max()` is for ever.
    void begin(Duration patience);
    /// Returns true when the store is worth another look, which is after `longest_sleep` at the latest; and
    /// false, without sleeping, once the wait is over or `cancelled` says so.
    bool wait(const std::function<bool()>& cancelled = {}, Duration longest_sleep = slow_poll);

private:
    Manager& manager_;
    std::optional<storage::Watcher> watcher_;
    std::chrono::steady_clock::time_point start_;
    Duration patience_{0};
};

}  // namespace qm
