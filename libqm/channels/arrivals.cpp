#include "libqm/channels/arrivals.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "libqm/channels/connection.h"
#include "libqm/manager/backlog_note.h"
#include "libqm/manager/manager_store.h"

namespace qm {
namespace {

using namespace std::chrono_literals;

/// Closing an inotify instance takes the kernel about 10 ms, which is longer than a request and its reply. So
/// a command polls at first.
constexpr auto polling_time = 50ms;
constexpr auto polling_interval = 100us;
/// A sender of this home hands over its messages itself. To join in would mean waiting until it has ended.
constexpr auto senders_head_start = 10ms;
constexpr auto busy_receive_interval = 100ms;

}  // namespace

void Arrivals::begin(Duration patience) {
    start_ = Clock::now();
    patience_ = patience;
    if (receive_at_) receive_at_ = start_ + senders_head_start;
    if (patience > Duration{0} && start_ - received_ >= busy_receive_interval) receive();
}

bool Arrivals::wait(const std::function<bool()>& cancelled, Duration longest_sleep) {
    const Duration left = patience_ - std::chrono::duration_cast<Duration>(Clock::now() - start_);
    if (left <= Duration{0} || (cancelled && cancelled())) return false;
    if (receive_at_)
        longest_sleep = std::min(longest_sleep, std::chrono::ceil<Duration>(*receive_at_ - Clock::now()));
    sleep_until_change(std::min({left, longest_sleep, slow_poll}));
    if (cancelled && cancelled()) return false;

    if (!receive_at_ && !Backlog{manager_.home()}.waiting_for(manager_.name()).empty())
        receive_at_ = Clock::now() + senders_head_start;
    if (!receive_at_ || Clock::now() >= *receive_at_) receive();
    return true;
}

/// Each way of watching starts by returning at once, in case the change came before the watch.
void Arrivals::sleep_until_change(Duration longest) {
    if (!watch_at_) watch_at_ = Clock::now() + polling_time;
    if (Clock::now() < *watch_at_) return poll_until_change(longest);
    if (!watcher_) watcher_.emplace(manager_);
    queue_ ? watcher_->listen_to(*queue_) : watcher_->listen_to_all();
    watcher_->wait(longest);
}

/// It does not see the inbox, and so returns often.
void Arrivals::poll_until_change(Duration longest) {
    const storage::Path watched = storage::Store::path_to_watch(manager_.store().folder());
    const auto end = Clock::now() + std::min<Duration>(longest, senders_head_start);
    const auto before = std::exchange(seen_, storage::read_file(watched));
    while (seen_ == before && Clock::now() < end) {
        std::this_thread::sleep_for(polling_interval);
        seen_ = storage::read_file(watched);
    }
}

void Arrivals::receive() {
    receive_at_.reset();
    Connection{manager_}.receive();
    received_ = Clock::now();
}

}  // namespace qm
