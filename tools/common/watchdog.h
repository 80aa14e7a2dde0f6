#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>

#include "storage/model/time.h"

namespace qm::cli {

/// A process that ends a command which takes too long, even if this process has been killed by then.
///
/// It leads a new process group, in which the command is to be started. When the time is up, the command,
/// everything in the group and every descendant of those gets SIGTERM, and two seconds later SIGKILL.
class Watchdog {
public:
    explicit Watchdog(Duration limit);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

    [[nodiscard]] pid_t group() const { return process_; }
    void watch(pid_t command) { command_ = command; }
    /// Call it when the command has ended. Returns whether the time was up first, and if so only once all
    /// that the command started has ended too.
    bool dismiss();

private:
    std::chrono::steady_clock::time_point deadline_;
    std::atomic<pid_t>& command_;
    pid_t process_ = 0;
};

}  // namespace qm::cli
