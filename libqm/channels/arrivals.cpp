#include "libqm/channels/arrivals.h"

#include "libqm/channels/connection.h"
#include "libqm/manager/manager_store.h"

namespace qm {

void Arrivals::begin(Duration patience) {
    start_ = std::chrono::steady_clock::now();
    patience_ = patience;
}

bool Arrivals::wait(const std::function<bool()>& cancelled, Duration longest_sleep) {
    const Duration left =
        patience_ - std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start_);
    if (left <= Duration{0} || (cancelled && cancelled())) return false;
    if (watcher_) {
        watcher_->wait(std::min({left, longest_sleep, slow_poll}));
        if (cancelled && cancelled()) return false;
    } else {
        // The caller looks once more, in case the change came before the watch.
        watcher_.emplace();
        watcher_->watch_folder(manager_.home().inbox(manager_.name()));
    }
    // Each time, since a compaction puts another file in its place.
    watcher_->watch_file(storage::Store::path_to_watch(manager_.store().folder()));
    Connection{manager_}.receive();
    return true;
}

}  // namespace qm
