#include "libqm/channels/commit_watch.h"

#include <utility>

#include "libqm/manager/manager_store.h"
#include "storage/files/bells.h"

namespace qm {

CommitWatch::CommitWatch(const Manager& manager) : folder_(manager.store().folder()) {
    watcher_.watch_folder(manager.home().inbox(manager.name()));
}

void CommitWatch::listen_to_all() {
    watch(storage::Store::path_to_watch(folder_));
}

void CommitWatch::listen_to(std::string_view queue) {
    for (const std::string_view name : {queue, storage::every_queue}) {
        const auto bell = storage::hang_bell(folder_, name);
        bell ? watch(*bell) : listen_to_all();
    }
}

void CommitWatch::wait(Duration longest, int bell) {
    if (!std::exchange(has_new_watch_, false)) watcher_.wait(longest, bell);
}

void CommitWatch::watch(const storage::Path& file) {
    if (watches_.insert(watcher_.watch_file(file)).second) has_new_watch_ = true;
}

}  // namespace qm
