#include "libqm/channels/follower.h"

#include <algorithm>
#include <utility>

#include "libqm/manager/backlog_note.h"
#include "storage/files/folder.h"
#include "storage/store.h"
#include "storage/system.h"

namespace qm {
namespace {

constexpr std::chrono::seconds follower_tick{1};
/// Each tick sweeps at least this many managers, and enough to come round within a minute.
constexpr std::size_t fewest_sweeps = 4;
constexpr std::size_t ticks_to_come_round = 60;

}  // namespace

Follower::Follower(Home home, std::vector<std::string> managers)
    : home_(std::move(home)), named_(std::move(managers)), next_tick_(Clock::now() + follower_tick) {
    find_managers();
}

void Follower::find_managers() {
    home_watch_ = watcher_.watch_folder(home_.managers_folder());
    const std::vector<std::string> names = named_.empty() ? home_.managers() : named_;
    const std::set<std::string> present(names.begin(), names.end());
    std::erase_if(followed_, [&](const auto& entry) { return !present.contains(entry.first); });
    std::erase_if(watches_, [&](const auto& entry) { return !present.contains(entry.second); });
    for (const std::string& name : names) {
        followed_.try_emplace(name);
        watch(name);
    }
}

/// Before each visit, since the folder may be new, or a restore may have replaced the file.
void Follower::watch(const std::string& name) {
    watches_[watcher_.watch_file(storage::Store::path_to_watch(home_.manager_folder(name)))] = name;
    watches_[watcher_.watch_folder(home_.inbox(name))] = name;
}

ForwardReport Follower::run_round() {
    Forwarder forwarder{Neighbours{home_}, Forwarder::Purpose::following};
    std::set<std::string> swept;
    for (auto& [name, manager] : followed_) {
        if (!manager.changed && !manager.to_sweep) continue;
        watch(name);
        forwarder.schedule(name, {.busy = true, .thorough = manager.to_sweep});
        if (manager.to_sweep) {
            swept.insert(name);
            manager.next_due = Time::max();
        }
        manager.changed = manager.to_sweep = false;
    }
    ForwardReport report = forwarder.run();
    for (const auto& [name, due] : report.next_due)
        if (const auto manager = followed_.find(name); manager != followed_.end())
            manager->second.next_due = std::min(manager->second.next_due, due);
    keep_news(report.stalls, swept);
    return report;
}

void Follower::keep_news(std::vector<Stall>& stalls, const std::set<std::string>& swept) {
    std::map<std::string, std::set<std::string>> met;
    std::erase_if(stalls, [&](const Stall& stall) {
        const auto manager = followed_.find(stall.manager);
        if (manager == followed_.end()) return false;
        const std::string words = ForwardReport{.stalls = {stall}}.warnings().front();
        met[stall.manager].insert(words);
        return !manager->second.told.insert(words).second;
    });
    for (const std::string& name : swept) followed_.at(name).told = std::move(met[name]);
}

void Follower::wait() {
    const auto changes = watcher_.wait(std::chrono::ceil<Duration>(next_tick_ - Clock::now()));
    for (const storage::Watcher::Watch change : changes)
        if (const auto name = watches_.find(change);
            change != storage::Watcher::anything && name != watches_.end())
            followed_.at(name->second).changed = true;
    const bool ticks = Clock::now() >= next_tick_;
    const bool blind = changes.contains(storage::Watcher::anything);
    if (changes.contains(home_watch_) || (ticks && home_watch_ == storage::Watcher::anything))
        find_managers();
    if (ticks || blind) look_for_unseen_work();
    if (!ticks) return;
    next_tick_ = Clock::now() + follower_tick;
    start_due_sweeps();
}

void Follower::look_for_unseen_work() {
    for (auto& [name, manager] : followed_) {
        try {
            manager.changed = manager.changed || !storage::is_empty_folder(home_.inbox(name));
        } catch (const storage::Failure&) {
            manager.changed = true;  // The visit reports it.
        }
    }
    try {
        for (const std::string& name : Backlog{home_}.unexamined())
            if (const auto manager = followed_.find(name); manager != followed_.end())
                manager->second.changed = true;
    } catch (const storage::Failure&) {
        return;  // So does the next sweep.
    }
}

void Follower::start_due_sweeps() {
    const Time now = storage::system().now();
    for (auto& [name, manager] : followed_) manager.to_sweep = manager.to_sweep || manager.next_due <= now;

    const std::size_t sweeps = std::max(fewest_sweeps, followed_.size() / ticks_to_come_round + 1);
    for (std::size_t count = 0; count < sweeps; ++count) {
        auto next = followed_.upper_bound(last_swept_);
        if (next == followed_.end()) {
            storage::remove_drafts(home_.spool_folder());
            find_managers();  // One that has been shared with this user makes no event.
            next = followed_.begin();
        }
        if (next == followed_.end()) return;
        next->second.to_sweep = true;
        last_swept_ = next->first;
        if (count + 1 >= followed_.size()) return;
    }
}

}  // namespace qm
