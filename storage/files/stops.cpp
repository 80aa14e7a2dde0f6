#include "storage/files/stops.h"

#include <atomic>
#include <cerrno>
#include <csignal>

#include "storage/files/lock_wait.h"

namespace qm::storage {
namespace {

// Any thread may get the signal, so a signal mask would not do.
std::atomic<int> deferrals = 0;
std::atomic<int> waiting_stop = 0;

void stop_unless_deferred() {
    if (deferrals > 0) return;
    const int signal = waiting_stop.exchange(0);
    if (signal == 0) return;
    // The same signal again, and not SIGSTOP: the kernel ignores it where no shell could continue the job.
    struct sigaction usual {};
    struct sigaction ours {};
    usual.sa_handler = SIG_DFL;
    ::sigaction(signal, &usual, &ours);
    ::raise(signal);
    ::sigaction(signal, &ours, nullptr);
}

}  // namespace

void handle_stops() {
    let_signals_end_lock_waits();
    struct sigaction action {};
    action.sa_flags = SA_RESTART | SA_NODEFER;
    action.sa_handler = [](int signal) {
        const int saved = errno;
        waiting_stop = signal;
        stop_unless_deferred();
        errno = saved;
    };
    for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) {
        struct sigaction inherited {};
        ::sigaction(signal, &action, &inherited);
        if (inherited.sa_handler == SIG_IGN) ::sigaction(signal, &inherited, nullptr);
    }
}

StopsDeferred::StopsDeferred() noexcept {
    ++deferrals;
}

StopsDeferred::~StopsDeferred() {
    --deferrals;
    stop_unless_deferred();
}

bool StopsDeferred::holds_up_a_stop() const {
    return waiting_stop != 0 && deferrals == 1;
}

}  // namespace qm::storage
