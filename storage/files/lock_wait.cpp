#include "storage/files/lock_wait.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <future>

#include "storage/failure.h"

namespace qm::storage {
namespace {

constexpr std::chrono::milliseconds lock_wait_tick{100};

std::atomic<bool> signals_end_waits = false;

/// False if another holds the range, or a signal ended the wait for it.
bool set_lock(const File& file, int command, flock request) {
    if (::fcntl(file.descriptor(), command, &request) == 0) return true;
    if (errno == EAGAIN || errno == EACCES || errno == EINTR) return false;
    throw Failure::from_errno(errno, "lock", file.path());
}

/// Interrupts this thread's system calls ten times a second.
class Ticker {
public:
    Ticker() {
        const int signal = SIGRTMAX - 1;
        struct sigaction action {};
        action.sa_handler = [](int) {};
        ::sigaction(signal, &action, nullptr);
        sigset_t signals;
        ::sigemptyset(&signals);
        ::sigaddset(&signals, signal);
        ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);

        sigevent event{};
        event.sigev_notify = SIGEV_THREAD_ID;
        event.sigev_signo = signal;
        event._sigev_un._tid = ::gettid();
        if (::timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0)
            throw Failure::from_errno(errno, "start", "a timer");
        const timespec tick{0, std::chrono::nanoseconds{lock_wait_tick}.count()};
        const itimerspec schedule{tick, tick};
        ::timer_settime(timer_, 0, &schedule, nullptr);
    }
    Ticker(const Ticker&) = delete;
    Ticker& operator=(const Ticker&) = delete;
    ~Ticker() { ::timer_delete(timer_); }

private:
    timer_t timer_{};
};

/// A thread that waits for a lock. The lock is the open file's, and so outlasts the thread.
class LockWaiter {
public:
    LockWaiter(const File& file, const flock& request) : file_(file), request_(request) {
        // It must take none of the program's signals.
        sigset_t all;
        sigset_t usual;
        ::sigfillset(&all);
        ::pthread_sigmask(SIG_SETMASK, &all, &usual);
        const int error = ::pthread_create(&thread_, nullptr, run, this);
        ::pthread_sigmask(SIG_SETMASK, &usual, nullptr);
        if (error != 0) throw Failure::from_errno(error, "start", "a thread");
    }
    LockWaiter(const LockWaiter&) = delete;
    LockWaiter& operator=(const LockWaiter&) = delete;
    ~LockWaiter() {
        if (outcome_.valid()) ::pthread_cancel(thread_);
        ::pthread_join(thread_, nullptr);
    }

    bool wins_within(std::chrono::milliseconds time) {
        if (outcome_.wait_for(time) != std::future_status::ready) return false;
        if (const int error = outcome_.get(); error != 0)
            throw Failure::from_errno(error, "lock", file_.path());
        return true;
    }

private:
    static void* run(void* argument) {
        auto& self = *static_cast<LockWaiter*>(argument);
        const bool won =
            TEMP_FAILURE_RETRY(::fcntl(self.file_.descriptor(), F_OFD_SETLKW, &self.request_)) == 0;
        self.report(won ? 0 : errno);
        return nullptr;
    }

    void report(int error) { error_.set_value(error); }

    const File& file_;
    flock request_;
    std::promise<int> error_;
    std::future<int> outcome_ = error_.get_future();
    pthread_t thread_{};
};

}  // namespace

void let_signals_end_lock_waits() {
    signals_end_waits = true;
}

bool try_lock(const File& file, flock request) {
    return set_lock(file, F_OFD_SETLK, request);
}

bool wait_for_lock(const File& file, const flock& request, const std::function<bool()>& gives_up) {
    if (try_lock(file, request)) return true;
    if (signals_end_waits) {
        const Ticker ticker;
        while (!gives_up())
            if (set_lock(file, F_OFD_SETLKW, request)) return true;
        return false;
    }
    for (LockWaiter waiter{file, request}; !gives_up();)
        if (waiter.wins_within(lock_wait_tick)) return true;
    // The thread may have won just as it was cancelled.
    return try_lock(file, request);
}

}  // namespace qm::storage
