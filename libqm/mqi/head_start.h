#pragma once

#include <sys/types.h>

#include <chrono>
#include <ctime>
#include <optional>

namespace qm::mqi {

/// Lets the thread that has started or resumed a connection go on before the next callback comes. Programs
/// count on that, as IBM's first message takes a round trip: its binding for Node notes that the connection
/// runs only after MQCTL returns, and hangs if a callback has suspended it by then. No time on the clock
/// ensures it on a busy machine, so this goes by what the thread has done.
class HeadStart {
public:
    /// For the calling thread.
    HeadStart();

    /// Whether the thread sleeps, has ended, or has computed for a millisecond since this was first asked.
    bool is_over();

private:
    pid_t thread_;
    clockid_t clock_{};
    std::optional<std::chrono::nanoseconds> first_used_;
};

}  // namespace qm::mqi
