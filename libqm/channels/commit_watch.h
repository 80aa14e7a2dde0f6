#pragma once

#include <set>
#include <string_view>

#include "libqm/manager/manager.h"
#include "storage/files/watcher.h"

namespace qm {

/// Sleeps until a file reaches a manager's inbox, or it has a commit of a kind that is listened to. Say what
/// that is before each wait, since a restore may put other files in place. What was once listened to stays
/// so.
class CommitWatch {
public:
    explicit CommitWatch(const Manager& manager);

    void listen_to_all();
    /// Commits that add to the queue, or change a definition.
    void listen_to(std::string_view queue);
    /// As `Watcher::wait`. It returns at once after it has begun to listen to something, in case the change
    /// came first.
    void wait(Duration longest, int bell = -1);

private:
    void watch(const storage::Path& file);

    storage::Path folder_;
    storage::Watcher watcher_;
    std::set<storage::Watcher::Watch> watches_;
    bool has_new_watch_ = true;
};

}  // namespace qm
