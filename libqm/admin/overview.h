#pragma once

#include "libqm/manager/home.h"
#include "libqm/relay/heartbeat.h"
#include "libqm/topics/tasks.h"
#include "libqm/transport/status.h"

// The state of managers at a glance. Its cost grows with the number of objects, and not of messages.

namespace qm {

struct QueueOverview {
    /// From this share of MAXDEPTH on, a queue is in trouble.
    static constexpr double nearly_full = 0.8;

    std::string name;
    bool transmits = false;
    std::uint64_t depth = 0;
    std::uint64_t max_depth = 0;
    /// Not set if it is empty.
    Time oldest;
    /// The messages that have come and gone, ever.
    std::uint64_t in = 0;
    std::uint64_t out = 0;
    /// Those of them that expired.
    std::uint64_t expired = 0;
    Time last_put;
    Time last_get;
    std::size_t consumers = 0;
    std::uint64_t dead_letters = 0;

    /// From 0 to 1.
    [[nodiscard]] double fill() const {
        return depth == 0 ? 0 : static_cast<double>(depth) / static_cast<double>(std::max(depth, max_depth));
    }
};

/// Something that needs an operator.
struct Concern {
    /// "manager", "queue", "dead_letters", "channel", "task", "job" or "relay".
    std::string_view kind;
    std::string object;
    std::string text;
    std::string cure;
};

struct Overview {
    enum class State { running, ended, unreadable };

    std::string manager;
    State state = State::unreadable;
    Time taken;
    std::uint64_t store_bytes = 0;
    /// The unresolved messages on all its queues, and when the oldest failed.
    std::uint64_t dead_letters = 0;
    Time oldest_dead_letter;
    /// Each list has what is worst off first.
    std::vector<Concern> concerns;
    std::vector<QueueOverview> queues;
    std::vector<ChannelStatus> channels;
    std::vector<TaskStatus> tasks;
    /// The relay of the manager's home, if one has ever run there.
    std::optional<RelayStatus> relay;
    /// Those of `OverviewOptions::consumed` that name any of its queues.
    std::set<std::string> matched_patterns;
};

std::string_view to_string(Overview::State state);

/// One for each interrupted job, which may be keeping channels stopped. Needs `dsp`.
std::vector<Concern> job_concerns(Manager& manager);

struct OverviewOptions {
    bool empty_system_queues = false;
    /// A message that was put longer ago is trouble.
    std::optional<Duration> max_age;
    /// The queues that must have a consumer, with * and ? as wildcards.
    std::vector<std::string> consumed;
};

/// The named manager, or for an empty name all that are open to the user, those with concerns first. Each
/// first takes in what has arrived for it, and needs `dsp`. Only a manager that is named throws if it cannot
/// be read.
std::vector<Overview> overviews(const Home& home, const std::string& manager, const OverviewOptions& options);

}  // namespace qm
