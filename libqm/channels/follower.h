#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "libqm/channels/forwarder.h"
#include "storage/files/watcher.h"

namespace qm {

/// Decides which managers a process that stays must visit, so that its work follows what has changed and not
/// the size of the home.
///
/// A manager is visited when its store or its spool folder changes, and when one of its timers runs out. Once
/// a second the follower also lists the spool folders, as the kernel does not see what another host writes,
/// and sweeps a few managers in turn for all else that falls due.
class Follower {
public:
    /// No managers means all those of the home, present and future.
    Follower(Home home, std::vector<std::string> managers);

    /// Its stalls are only those that are news.
    ForwardReport run_round();
    /// Returns once a round has work, or after a second.
    void wait();

private:
    using Clock = std::chrono::steady_clock;

    struct Followed {
        bool changed = false;
        /// Whether every one of its channels is to be looked at.
        bool to_sweep = true;
        Time next_due = Time::max();
        /// The stalls reported since its last sweep.
        std::set<std::string> told;
    };

    void find_managers();
    void watch(const std::string& name);
    void look_for_unseen_work();
    void start_due_sweeps();
    void keep_news(std::vector<Stall>& stalls, const std::set<std::string>& swept);

    Home home_;
    std::vector<std::string> named_;
    std::map<std::string, Followed> followed_;
    storage::Watcher watcher_;
    storage::Watcher::Watch home_watch_ = storage::Watcher::anything;
    std::map<storage::Watcher::Watch, std::string> watches_;
    Clock::time_point next_tick_;
    std::string last_swept_;
};

}  // namespace qm
