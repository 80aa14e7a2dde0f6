#include "tools/common/interrupt.h"

#include <csignal>
#include <ctime>

#include "libqm/base/error.h"

namespace qm::cli {
namespace {

volatile std::sig_atomic_t caught_signal = 0;
timer_t grace_timer;
bool has_grace_timer = false;
itimerspec grace_period;
std::int64_t first_caught_ms = 0;

void end_by_signal(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void note_interrupt(int number) {
    timespec now{};
    ::clock_gettime(CLOCK_MONOTONIC, &now);
    const std::int64_t now_ms = std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
    if (caught_signal != 0) {
        // timeout(1) signals a command and then its whole group, which is one request and not two.
        if (now_ms - first_caught_ms > 250) end_by_signal(caught_signal);
        return;
    }
    caught_signal = number;
    first_caught_ms = now_ms;
    if (grace_period.it_value.tv_sec > 0) ::timer_settime(grace_timer, 0, &grace_period, nullptr);
}

/// As under nohup.
bool ignores_hang_up() {
    struct sigaction present {};
    return ::sigaction(SIGHUP, nullptr, &present) == 0 && present.sa_handler == SIG_IGN;
}

}  // namespace

void catch_interrupts(std::chrono::seconds grace) {
    sigevent expiry{};
    expiry.sigev_notify = SIGEV_SIGNAL;
    expiry.sigev_signo = SIGTERM;
    if (grace.count() > 0 && !has_grace_timer)
        has_grace_timer = ::timer_create(CLOCK_MONOTONIC, &expiry, &grace_timer) == 0;
    grace_period.it_value.tv_sec = has_grace_timer ? grace.count() : 0;

    struct sigaction action {};
    action.sa_handler = note_interrupt;
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
    if (!ignores_hang_up()) ::sigaction(SIGHUP, &action, nullptr);
}

void release_interrupts() {
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
    if (!ignores_hang_up()) std::signal(SIGHUP, SIG_DFL);
    end_if_interrupted();
}

bool interrupted() {
    return caught_signal != 0;
}

int interrupting_signal() {
    return caught_signal;
}

void throw_if_interrupted() {
    if (interrupted()) throw Error(Exit::partly_done, "interrupted");
}

void end_if_interrupted() {
    if (interrupted()) end_by_signal(caught_signal);
}

}  // namespace qm::cli
