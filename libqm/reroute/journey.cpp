#include "libqm/reroute/journey.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/link.h"
#include "libqm/channels/neighbours.h"
#include "libqm/channels/receiving.h"
#include "libqm/clusters/round_robin.h"
#include "libqm/messages/queue.h"
#include "libqm/rights/check.h"
#include "libqm/routing/delivery.h"

namespace qm {
namespace {

class Traveller {
public:
    Traveller(Neighbours& neighbours, Journey& journey) : neighbours_(neighbours), journey_(journey) {}

    /// Resolves the address on one manager. Returns whether it goes on through a channel.
    bool pass_through(Transaction& tx, const Address& address) {
        Opening opening{.from_cluster_channel = sender_.type == ObjectType::cluster_sender};
        Delivery delivery{tx};
        delivery.belong_to(opening);
        const Route& route = delivery.route(address);
        shown_ = hops_ == 0 || holds(tx, Need::on_manager(Authority::dsp));
        for (const Step& step : route.steps) add(tx.manager_name(), to_string(step));
        journey_.destination = route.steps.empty() ? address : route.steps.back().result;
        if (hops_ == 0) note_start(tx, route);
        journey_.failure = delivery.never_takes(address, 0);
        if (journey_.failure) return false;
        if (!route.publishes())
            limit_length(delivery.length_limit(address),
                         [&](std::size_t limit) { return delivery.too_long(address, limit + 1); });
        if (route.spreads()) return enter_cluster(tx, route);
        if (route.onward) return find_sender(tx, route.queue(), {route.queue().name});
        journey_.destination.manager = tx.manager_name();
        if (!route.publishes()) note_end(tx, route.queue(), delivery.never_takes(address, UINT64_MAX));
        return false;
    }

    /// Crosses the channel that `pass_through` found. Returns the manager there, if it can be read.
    Manager* cross(Manager& from) {
        Peer peer;
        try {
            peer = neighbours_.locate(from, sender_);
        } catch (const Error& cause) {
            return end_at_stall(cause);
        }
        add(from.name(), fmt::format("channel {} -> {}", sender_.channel, peer.name));
        try {
            const auto receiver = neighbours_.check_receiver(peer, sender_.channel);
            limit_length(std::min(sender_.most_length, receiver ? receiver->most_length : SIZE_MAX),
                         [&](std::size_t limit) { return too_long_for_channel(sender_.channel, limit); });
        } catch (const Error& cause) {
            stall(cause);
        }
        if (hops_++ == 0 && !journey_.stall) journey_.next_manager = peer.name;
        if (hops_ == most_hops)
            journey_.failure =
                Error{Reason::max_activities,
                      fmt::format("the route to {} is a loop", to_string(journey_.destination)),
                      "Follow it with qmtrace, and correct the definition that leads back."};
        if (!peer.local) journey_.unverified = fmt::format("{} is on another host", peer.name);
        return peer.local && !journey_.failure ? &neighbours_.open(peer.name) : nullptr;
    }

private:
    void add(const std::string& manager, std::string text) {
        if (shown_) journey_.waypoints.push_back({manager, std::move(text)});
    }

    void stall(const Error& cause) {
        if (!journey_.stall) journey_.stall = cause;
    }

    std::nullptr_t end_at_stall(const Error& cause) {
        stall(cause);
        journey_.unverified = "it is not known which manager comes next";
        return nullptr;
    }

    void limit_length(std::size_t limit, const auto& refusal) {
        if (limit >= journey_.most_length) return;
        journey_.most_length = limit;
        journey_.too_long = refusal(limit);
    }

    void note_start(Transaction& tx, const Route& route) {
        if (!route.steps.empty()) journey_.first_queue = route.steps.front().object.name;
        if (!route.failure) journey_.landing = route.queue().name;
        const std::string& manager = journey_.destination.manager;
        if (route.onward || (!manager.empty() && manager != tx.manager_name()))
            journey_.remote = route.onward.value_or(journey_.destination);
    }

    void note_end(Transaction& tx, const Object& queue, std::optional<Error> full) {
        const auto most = static_cast<std::uint64_t>(queue.number("MAXDEPTH"));
        if (!shared_) journey_.room = most - std::min(most, queue_depth(tx, queue.name));
        journey_.full = std::move(full);
        journey_.needs_header = queue.is("USAGE", "XMITQ");
    }

    /// Follows the instance whose turn it is, or another member's if that is the local one.
    bool enter_cluster(Transaction& tx, const Route& route) {
        const Workload& workload = *route.workload;
        const std::vector<const Candidate*> eligible = workload.eligible();
        const Candidate& next = next_in_turn(tx, workload);
        const Candidate& followed = next.local ? *eligible.back() : next;
        const bool bound = workload.binding == Workload::Binding::open;
        if (eligible.size() > 1 && (!bound || next.local)) {
            shared_ = true;
            add(tx.manager_name(),
                fmt::format("one of {} instances, such as on {}", eligible.size(), followed.path.manager));
        }
        journey_.destination = workload.onward(followed, bound);
        return find_sender(tx, route.queue(), cluster_lane(followed.path.channel));
    }

    bool find_sender(Transaction& tx, const Object& queue, const Lane& lane) {
        std::vector<Sender> senders = list_senders(tx);
        std::erase_if(senders, [&](const Sender& sender) { return sender.lane != lane; });
        if (senders.empty()) {
            end_at_stall(Error{Reason::channel_not_available, fmt::format("no sender channel serves {} on {}",
                                                                          queue.name, tx.manager_name())});
            return false;
        }
        sender_ = *std::ranges::max_element(senders, {}, &Sender::running);
        if (!sender_.running && (sender_.stopped || queue.is("TRIGGER", "NO")))
            stall(Error{Reason::channel_not_available,
                        fmt::format("channel {} on {} is not running", sender_.channel, tx.manager_name()),
                        mqsc_line(tx.manager_name(),
                                  fmt::format("START CHANNEL({})", mqsc_quoted(sender_.channel)))});
        if (const auto fault = check_transmission_queue(tx, sender_)) stall(*fault);
        if (const Outbound link = load_outbound(tx, sender_.channel); link.trouble)
            stall(link.trouble->error());
        return true;
    }

    Neighbours& neighbours_;
    Journey& journey_;
    Sender sender_;
    std::uint32_t hops_ = 0;
    bool shown_ = true;
    /// The messages are shared among queues, so the room on one of them is no limit.
    bool shared_ = false;
};

}  // namespace

Journey foresee(Neighbours& neighbours, Manager& manager, const Address& address,
                const std::function<void(Transaction&)>& prepare) {
    Journey journey{.destination = address};
    Traveller traveller{neighbours, journey};
    {
        Transaction tx{manager};
        try {
            if (prepare) prepare(tx);
        } catch (const Error& cause) {
            journey.failure = cause;
            return journey;
        }
        if (!traveller.pass_through(tx, address)) return journey;
    }
    try {
        for (Manager* at = traveller.cross(manager); at != nullptr; at = traveller.cross(*at)) {
            Transaction tx{*at, Manager::Need::any_state};
            if (!traveller.pass_through(tx, Address{journey.destination})) break;
        }
    } catch (const storage::Failure& failure) {
        journey.unverified = failure.what();
    }
    return journey;
}

}  // namespace qm
