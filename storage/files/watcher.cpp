#include "storage/files/watcher.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace qm::storage {

Watcher::Watcher() : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC), "inotify") {}

void Watcher::watch_file(const Path& path) {
    ::inotify_add_watch(events_.descriptor(), path.c_str(), IN_MODIFY | IN_DELETE_SELF);
}

void Watcher::watch_folder(const Path& path) {
    ::inotify_add_watch(events_.descriptor(), path.c_str(), IN_MOVED_TO | IN_CLOSE_WRITE);
}

void Watcher::wait(Duration longest, int bell) {
    using namespace std::chrono_literals;
    // A user may have only so many inotify instances (128 by default). Those beyond it have to poll.
    const Duration limit = events_.descriptor() < 0 ? Duration{50ms} : Duration{1h};
    const auto timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::clamp(longest, Duration{0}, limit));
    std::array requests{pollfd{events_.descriptor(), POLLIN, 0}, pollfd{bell, POLLIN, 0}};
    if (::poll(requests.data(), requests.size(), static_cast<int>(timeout.count())) <= 0) return;
    std::array<char, 4096> discarded{};
    while (::read(events_.descriptor(), discarded.data(), discarded.size()) > 0) continue;
}

}  // namespace qm::storage
