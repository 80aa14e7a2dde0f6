#include "libqm/channels/arrivals.h"

#include "libqm/channels/forward.h"
#include "storage/store.h"

namespace qm {

void Arrivals::begin(Duration patience, Duration poll) {
    start_ = std::chrono::steady_clock::now();
    patience_ = patience;
    poll_ = poll;
}

bool Arrivals::wait(const std::function<bool()>& cancelled) {
    const Duration left =
        patience_ - std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start_);
    if (left <= Duration{0} || (cancelled && cancelled())) return false;
    if (watcher_) {
        watcher_->wait(std::min(left, poll_));
        if (cancelled && cancelled()) return false;
    } else {
        // The caller looks once more, in case the change came before the watch.
        watcher_.emplace();
        watcher_->watch_folder(manager_.home().inbox(manager_.name()));
    }
    // Each time, since a compaction puts another file in its place.
    watcher_->watch_file(manager_.store().database_path());
    receive_pending(manager_);
    return true;
}

}  // namespace qm
