#include "storage/files/watcher.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace qm::storage {

Watcher::Watcher() : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC), "inotify") {}

Watcher::Watch Watcher::watch_file(const Path& path) {
    return ::inotify_add_watch(events_.descriptor(), path.c_str(), IN_MODIFY | IN_DELETE_SELF);
}

Watcher::Watch Watcher::watch_folder(const Path& path) {
    return ::inotify_add_watch(events_.descriptor(), path.c_str(), IN_MOVED_TO | IN_CLOSE_WRITE);
}

std::set<Watcher::Watch> Watcher::wait(Duration longest, int bell) {
    using namespace std::chrono_literals;
    // A user may have only so many inotify instances (128 by default). Those beyond it have to poll.
    const Duration limit = events_.descriptor() < 0 ? Duration{50ms} : Duration{1h};
    const auto timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::clamp(longest, Duration{0}, limit));
    std::array requests{pollfd{events_.descriptor(), POLLIN, 0}, pollfd{bell, POLLIN, 0}};
    std::set<Watch> changed;
    if (events_.descriptor() < 0) changed.insert(anything);
    if (::poll(requests.data(), requests.size(), static_cast<int>(timeout.count())) <= 0) return changed;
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
