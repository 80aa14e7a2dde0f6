#pragma once

#include <map>
#include <set>

#include "storage/files/file.h"

namespace qm::storage {

/// Sleeps until something is written. Start watching before looking, so that no change is missed.
/// The kernel does not report what another host writes to a network file system, so keep the waits short.
class Watcher {
public:
    /// Names a watched file or folder.
    using Watch = int;
    /// Stands for changes that the kernel could not tell apart, or could not watch for.
    static constexpr Watch anything = -1;

    Watcher();

    /// Wakes when the file is written, or its time is set. A missing path is ignored.
    Watch watch_file(const Path& path);
    /// Wakes when a whole file arrives in the folder. A missing path is ignored.
    Watch watch_folder(const Path& path);
    /// Returns after a change, a signal or `longest`, and sometimes sooner. It also returns if the descriptor
    /// `bell` can be read. The result says what has changed.
    std::set<Watch> wait(Duration longest, int bell = -1);

private:
    Watch watch(const Path& path, std::uint32_t events);
    std::set<Watch> poll_times(Duration longest, int bell);
    bool has_any_time_changed();

    File events_;
    /// With no `events_`: what is watched, and when it was last modified.
    std::map<Path, Time> times_;
};

}  // namespace qm::storage
