// Connection::confirm: waiting until the next managers have accepted what a connection put.

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/arrivals.h"
#include "libqm/channels/connection.h"
#include "libqm/jobs/routing_tasks.h"
#include "libqm/queues/queue.h"
#include "libqm/state/dead_letter_notice.h"
#include "libqm/state/link.h"
#include "libqm/state/roster.h"
#include "libqm/transport/cluster_update.h"

namespace qm {
namespace {

/// Follows a connection's messages from their transmission queues, through flight, until they are accepted.
class Confirmation {
public:
    explicit Confirmation(Manager& manager)
        : manager_(manager), outgoing_(manager.outgoing()), awaited_(outgoing_.awaited.value()) {
        // A put that its dedupe key shows to be a repeat does not know the first one's ids.
        if (awaited_.messages.empty()) awaited_.messages.add_all();
        Snapshot tx{manager, Sync::later};
        count_waiting(tx, tx.list<Outbound>(), std::min(outgoing_.since, tx.now()));
    }

    /// Throws the Error for a message that was dead-lettered, or that has left without being sent.
    bool complete() {
        Snapshot tx{manager_};
        follow_reallocations(tx);
        past_tasks_ = past_tasks_ || follow_through_tasks(tx, outgoing_);
        if (!past_tasks_) return false;
        const std::vector<Outbound> links = tx.list<Outbound>();
        read_notices(tx);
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
            return count_live(tx, lane, horizon, Time{}).own > 0;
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

    struct Live {
        /// The connection's own, that arrived before the horizon.
        std::uint64_t own = 0;
        std::uint64_t all = 0;
    };

    /// The messages in a lane that had not expired at `time`.
    Live count_live(Transaction& tx, const Lane& lane, std::int64_t horizon, Time time) const {
        Live live;
        for (storage::Cursor cursor{lane}; auto batch = tx.store().next(cursor);) {
            if (batch->descriptor.expired(time)) continue;
            live.all += batch->size();
            // A cluster update is nobody's put, and is replaced while it waits.
            if (is_cluster_update(batch->descriptor)) continue;
            const storage::Slot span = batch->slots().span();
            if (const bool prepended = batch->position(0) >> storage::arrival_bits == 0; !prepended)
                batch->keep(storage::Bitmap::range(
                    0, static_cast<storage::Slot>(std::clamp<std::int64_t>(
                           horizon - storage::arrival_of(batch->position(0)), 0, span))));
            live.own +=
                awaited_.messages.among(batch->id(0), batch->slots(), batch->descriptor.put_time).count();
        }
        return live;
    }

    void read_notices(Transaction& tx) {
        for (const std::uint64_t latest = latest_notice(tx); awaited_.last_notice < latest;) {
            const auto notice = find_notice(tx, ++awaited_.last_notice);
            for (const DeadLetterNotice::Entry& entry :
                 notice ? notice->entries : std::vector<DeadLetterNotice::Entry>{})
                if (!awaited_.messages.among(entry.first, entry.slots, entry.put_time).empty())
                    throw Error{entry.cause.reason, entry.cause.what,
                                entry.discarded
                                    ? "It is gone. To keep such messages, put them without --report discard."
                                    : "It is safe there. qmdlq summary shows it, with the cure."};
            if (!notice || notice->partial)
                throw Error{
                    Exit::partly_done,
                    "so many messages were dead-lettered meanwhile that it is not known whether these were "
                    "among them",
                    "They are safe either way: do not put them again. qmdlq summary shows the dead letters."};
        }
    }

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
        const Outgoing& own = manager_.outgoing();
        for (const auto& [name, horizon] : own.horizons)
            if (!name.second.empty()) follow_up_to(cluster_lane(name.second), horizon);
        const bool moved_by_another =
            std::ranges::any_of(accounts_,
                                [&](const auto& entry) {
                                    const std::string& channel = entry.first.tag;
                                    return !channel.empty() &&
                                           unsent_from(tx, Unsent::reallocated, channel) !=
                                               entry.second.reallocated;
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
                                   const std::vector<Outbound>& links, std::uint64_t live) {
        if (!lane.tag.empty()) account.reallocated = unsent_from(tx, Unsent::reallocated, lane.tag);
        std::uint64_t gone = account.reallocated + unsent_from(tx, Unsent::withdrawn, lane.tag);
        for (const Outbound& link : links) {
            if (link.queue == lane.queue && link.lane_tag == lane.tag) account.channels.insert(link.channel);
            if (account.channels.contains(link.channel))
                gone += tx.store().state(link.sent_lane()).depth + link.traffic.messages;
        }
        return static_cast<std::int64_t>(live + gone) - tx.store().state(lane).appended;
    }

    /// Throws if a message has left unsent since the last look, and may be one of those followed.
    std::uint64_t count_waiting(Transaction& tx, const std::vector<Outbound>& links, Time time) {
        std::uint64_t all_waiting = 0;
        for (const auto& [name, horizon] : outgoing_.horizons) {
            const Lane lane{name.first, Lane::Kind::ready, name.second};
            Account& account = accounts_[lane];
            const auto [waiting, live] = count_live(tx, lane, horizon, time);
            const std::int64_t balance = balance_of(tx, lane, account, links, live);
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
    Outgoing outgoing_;
    Outgoing::Awaited& awaited_;
    /// The connection's own, at the last look.
    Outgoing::Horizons own_horizons_ = outgoing_.horizons;

    bool past_tasks_ = false;
    std::map<Lane, Account> accounts_;
    std::map<Lane, std::int64_t> sent_horizons_;
};

}  // namespace

void Connection::confirm(Duration patience) {
    if (manager_.outgoing().commits == 0) return;
    if (!manager_.outgoing().awaited) await_confirmation();
    Confirmation confirmation{manager_};
    Arrivals arrivals{manager_};
    arrivals.begin(patience);
    for (;;) {
        std::vector<Stall> stalls = run();
        if (confirmation.complete()) return warn_of(std::move(stalls));
        if (arrivals.wait()) continue;
        const Stall* stall = stalls.empty() ? nullptr : &stalls.front();
        throw Error{Exit::try_later,
                    fmt::format("the next manager has not accepted the messages after {}{}. They are safe on "
                                "{}, and will still be sent: do not put them again",
                                to_string(patience), stall != nullptr ? ", as " + stall->cause.summary() : "",
                                manager_.name()),
                    stall != nullptr ? stall->cause.cure()
                                     : fmt::format("Follow them with: qmchannel status -m {}",
                                                   shell_quoted(manager_.name()))};
    }
}

}  // namespace qm
