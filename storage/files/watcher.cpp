#include "storage/files/watcher.h"

#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace qm::storage {
namespace {

using namespace std::chrono_literals;

int poll_timeout(Duration wanted, Duration limit) {
    return static_cast<int>(
        std::chrono::ceil<std::chrono::milliseconds>(std::clamp(wanted, Duration{0}, limit)).count());
}

}  // namespace

Watcher::Watcher() : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC), "inotify") {}

Watcher::Watch Watcher::watch_file(const Path& path) {
    return watch(path, IN_MODIFY | IN_ATTRIB | IN_DELETE_SELF);
}

Watcher::Watch Watcher::watch_folder(const Path& path) {
    return watch(path, IN_MOVED_TO | IN_CLOSE_WRITE);
}

Watcher::Watch Watcher::watch(const Path& path, std::uint32_t events) {
    if (events_.descriptor() >= 0) return ::inotify_add_watch(events_.descriptor(), path.c_str(), events);
    times_.try_emplace(path, Time::min());
    return anything;
}

bool Watcher::has_any_time_changed() {
    // The kernel's times move in ticks, so a file that has just changed may change again and keep its time.
    constexpr auto tick = 20ms;
    bool changed = false;
    for (auto& [path, seen] : times_) {
        struct stat status {};
        ::stat(path.c_str(), &status);
        const Time modified{std::chrono::seconds{status.st_mtim.tv_sec} +
                            Duration{status.st_mtim.tv_nsec / 1000}};
        const bool is_settled = std::chrono::abs(std::chrono::system_clock::now() - modified) > tick;
        changed |= std::exchange(seen, is_settled ? modified : modified - Duration{1}) != modified;
    }
    return changed;
}

/// A user may have only so many inotify instances (128 by default). Those beyond it look at the files' times.
std::set<Watcher::Watch> Watcher::poll_times(Duration longest, int bell) {
    // A folder's time does not tell when a file in it has been written to its end.
    const auto end = std::chrono::steady_clock::now() + std::min<Duration>(longest, 1s);
    for (pollfd request{bell, POLLIN, 0};;) {
        const auto left = std::chrono::ceil<Duration>(end - std::chrono::steady_clock::now());
        if (::poll(&request, 1, poll_timeout(left, 50ms)) != 0 || has_any_time_changed() || left <= 50ms)
            return {anything};
    }
}

std::set<Watcher::Watch> Watcher::wait(Duration longest, int bell) {
    if (events_.descriptor() < 0) return poll_times(longest, bell);
    std::array requests{pollfd{events_.descriptor(), POLLIN, 0}, pollfd{bell, POLLIN, 0}};
    std::set<Watch> changed;
    if (::poll(requests.data(), requests.size(), poll_timeout(longest, 1h)) <= 0) return changed;
    std::array<char, 4096> events{};
    for (ssize_t length = 0; (length = ::read(events_.descriptor(), events.data(), events.size())) > 0;) {
        inotify_event event{};
        for (std::size_t at = 0; at < static_cast<std::size_t>(length); at += sizeof event + event.len) {
            std::memcpy(&event, &events[at], sizeof event);
            changed.insert(event.wd);  // An overflow has -1.
        }
    }
    return changed;
}

}  // namespace qm::storage
