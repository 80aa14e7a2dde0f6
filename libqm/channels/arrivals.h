#pragma once

#include <functional>
#include <optional>

#include "libqm/channels/commit_watch.h"
#include "libqm/manager/manager.h"

namespace qm {

/// Waits for something to change on a manager, and takes in what channels bring meanwhile.
class Arrivals {
public:
    /// No event tells of a dead consumer's claim, a timer, or a file from another host on a shared spool.
    static constexpr Duration slow_poll = std::chrono::seconds{1};

    explicit Arrivals(Manager& manager) : manager_(manager) {}

    /// Starts a wait that lasts `patience`. `Duration::max()` is for ever. Now and then it receives,
    /// for a consumer that is too busy ever to wait.
    void begin(Duration patience);
    /// Lets later waits sleep through commits that neither add to this queue nor change a definition.
    /// Nothing: any commit may matter.
    void only_for(std::optional<std::string> queue) { queue_ = std::move(queue); }
    /// Returns true when the store is worth another look, which is after `longest_sleep` at the latest; and
    /// false, without sleeping, once the wait is over or `cancelled` says so.
    bool wait(const std::function<bool()>& cancelled = {}, Duration longest_sleep = slow_poll);

private:
    using Clock = std::chrono::steady_clock;

    void sleep_until_change(Duration longest);
    void poll_until_change(Duration longest);
    void receive();

    Manager& manager_;
    std::optional<std::string> queue_;
    std::optional<CommitWatch> watcher_;
    /// Before there is a watcher: when to start one, and what the watched file last held.
    std::optional<Clock::time_point> watch_at_;
    std::optional<std::string> seen_;
    Clock::time_point received_ = Clock::now();
    /// When to receive what a wake-up may have been for.
    std::optional<Clock::time_point> receive_at_;
    Clock::time_point start_;
    Duration patience_{0};
};

}  // namespace qm
