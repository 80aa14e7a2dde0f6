// forward_and_confirm: waiting until the next managers have accepted what a connection put.

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/arrivals.h"
#include "libqm/channels/forward.h"
#include "libqm/jobs/reallocate.h"
#include "libqm/jobs/routing_tasks.h"
#include "libqm/queues/queue.h"
#include "libqm/state/link.h"
#include "libqm/state/roster.h"
#include "libqm/transport/cluster_update.h"

namespace qm {
namespace {

/// The messages in a lane that arrived before `horizon` and had not expired at `time`, up to about `most`.
/// Cluster updates do not count, as they are nobody's put, and a cluster replaces them while they wait.
std::uint64_t count_live(Transaction& tx, const Lane& lane, std::int64_t horizon, Time time,
                         std::uint64_t most = UINT64_MAX) {
    std::uint64_t count = 0;
    storage::Cursor cursor{lane, horizon};
    for (std::optional<Batch> batch; count < most && (batch = tx.store().next(cursor));)
        if (!is_cluster_update(batch->descriptor) && !batch->descriptor.expired(time)) count += batch->size();
    return count;
}

/// As `count_live`, of the whole lane, cluster updates included.
std::int64_t count_all_live(Transaction& tx, const Lane& lane, Time time) {
    std::size_t count = 0;
    for (storage::Cursor cursor{lane}; const auto batch = tx.store().next(cursor);)
        if (!batch->descriptor.expired(time)) count += batch->size();
    return static_cast<std::int64_t>(count);
}

/// Follows a connection's messages from their transmission queues, through flight, until they are accepted.
class Confirmation {
public:
    explicit Confirmation(Manager& manager) : manager_(manager), outgoing_(manager.outgoing()) {
        Transaction tx{manager};
        const std::vector<Outbound> links = tx.list<Outbound>();
        // A time in the future is from before the clock was set back.
        for (const Outbound& link : links)
            if (link.dead_letter_time < outgoing_.since || link.dead_letter_time > tx.now())
                old_dead_letters_[link.channel] = link.dead_letter_time;
        count_waiting(tx, links, std::min(outgoing_.since, tx.now()));
    }

    /// Throws the Error for a message that was dead-lettered, or that has left without being sent.
    bool complete() {
        Transaction tx{manager_};
        follow_reallocations(tx);
        past_tasks_ = past_tasks_ || follow_through_tasks(tx, outgoing_);
        if (!past_tasks_) return false;
        const std::vector<Outbound> links = tx.list<Outbound>();
        for (const Outbound& link : links)
            if (is_followed(link) && link.dead_letter &&
                link.dead_letter_time != old_dead_letters_[link.channel])
                throw Error{link.dead_letter->reason, link.dead_letter->what,
                            "It is safe there. qmdlq summary shows it, with the cure."};
        if (count_waiting(tx, links, tx.now()) > 0) {
            sent_horizons_.clear();
            return false;
        }
        // All of them have been sent by now, so whatever is sent later is somebody else's.
        return std::ranges::none_of(links, [&](const Outbound& link) {
            if (!is_followed(link)) return false;
            const Lane lane = link.sent_lane();
            const std::int64_t horizon =
                sent_horizons_.try_emplace(lane, tx.store().state(lane).horizon).first->second;
            return count_live(tx, lane, horizon, Time{}, 1) > 0;
        });
    }

private:
    /// What the last look found of one lane's messages.
    struct Account {
        /// Those that have served the lane.
        std::set<std::string> channels;
        std::uint64_t reallocated = 0;
        std::int64_t horizon = 0;
        /// Those before the horizon.
        std::uint64_t waiting = 0;
        std::int64_t balance = INT64_MIN;
    };

    [[nodiscard]] bool is_followed(const Outbound& link) const {
        return outgoing_.horizons.contains({link.queue, link.lane_tag});
    }

    void follow_up_to(const Lane& lane, std::int64_t horizon) {
        std::int64_t& followed = outgoing_.horizons[{lane.queue, lane.tag}];
        if (horizon > followed) sent_horizons_.clear();
        followed = std::max(followed, horizon);
    }

    /// Messages that a cluster has given to other channels are still to be followed. Which channels is known
    /// only if this connection moved them.
    void follow_reallocations(Transaction& tx) {
        const Manager::Outgoing& own = manager_.outgoing();
        for (const auto& [name, horizon] : own.horizons)
            if (!name.second.empty()) follow_up_to(cluster_lane(name.second), horizon);
        const bool moved_by_another =
            std::ranges::any_of(accounts_,
                                [&](const auto& entry) {
                                    const std::string& channel = entry.first.tag;
                                    return !channel.empty() &&
                                           reallocated_from(tx, channel) != entry.second.reallocated;
                                }) &&
            own.horizons == own_horizons_;
        own_horizons_ = own.horizons;
        if (!moved_by_another) return;
        for (const Lane& lane : free_lanes(tx, cluster_transmit_queue))
            follow_up_to(lane, tx.store().state(lane).horizon);
    }

    /// Each message that was put in the lane is waiting, in flight, accepted, given to another channel or a
    /// withdrawn cluster update. So the sum of those, less the number put, falls only if one has left in
    /// another way.
    static std::int64_t balance_of(Transaction& tx, const Lane& lane, Account& account,
                                   const std::vector<Outbound>& links, Time time) {
        if (!lane.tag.empty()) account.reallocated = reallocated_from(tx, lane.tag);
        std::uint64_t gone = account.reallocated + cluster_updates_withdrawn(tx, lane.tag);
        for (const Outbound& link : links) {
            if (link.queue == lane.queue && link.lane_tag == lane.tag) account.channels.insert(link.channel);
            if (account.channels.contains(link.channel))
                gone += tx.store().state(link.sent_lane()).depth + link.traffic.messages;
        }
        return count_all_live(tx, lane, time) + static_cast<std::int64_t>(gone) -
               tx.store().state(lane).appended;
    }

    /// Throws if a message has left unsent since the last look, and may be one of those followed.
    std::uint64_t count_waiting(Transaction& tx, const std::vector<Outbound>& links, Time time) {
        std::uint64_t all_waiting = 0;
        for (const auto& [name, horizon] : outgoing_.horizons) {
            const Lane lane{name.first, Lane::Kind::ready, name.second};
            Account& account = accounts_[lane];
            const std::uint64_t waiting = count_live(tx, lane, horizon, time);
            const std::int64_t balance = balance_of(tx, lane, account, links, time);
            if (balance < account.balance && (waiting < account.waiting || horizon != account.horizon))
                throw Error{Exit::refused,
                            fmt::format("messages left transmission queue {} on {} without being sent",
                                        lane.queue, manager_.name()),
                            "They expired, or were removed or rerouted. Check what has arrived."};
            account.horizon = horizon;
            account.waiting = waiting;
            account.balance = balance;
            all_waiting += waiting;
        }
        return all_waiting;
    }

    Manager& manager_;
    Manager::Outgoing outgoing_;
    /// The connection's own, at the last look.
    decltype(Manager::Outgoing::horizons) own_horizons_ = outgoing_.horizons;
    /// By channel: the time of its last dead letter, if that came before these messages.
    std::map<std::string, Time> old_dead_letters_;
    bool past_tasks_ = false;
    std::map<Lane, Account> accounts_;
    std::map<Lane, std::int64_t> sent_horizons_;
};

}  // namespace

ForwardReport forward_and_confirm(Manager& manager, Duration patience) {
    Confirmation confirmation{manager};
    Arrivals arrivals{manager};
    arrivals.begin(patience);
    for (;;) {
        ForwardReport report = forward(manager);
        if (confirmation.complete()) return report;
        if (arrivals.wait()) continue;
        const Stall* stall = report.stalls.empty() ? nullptr : &report.stalls.front();
        throw Error{
            Exit::try_later,
            fmt::format("the next manager has not accepted the messages after {}{}. They are safe on {}, and "
                        "will still be sent: do not put them again",
                        to_string(patience), stall != nullptr ? ", as " + stall->cause.summary() : "",
                        manager.name()),
            stall != nullptr
                ? stall->cause.cure()
                : fmt::format("Follow them with: qmchannel status -m {}", shell_quoted(manager.name()))};
    }
}

}  // namespace qm
