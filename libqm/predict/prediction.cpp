#include "libqm/predict/prediction.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/delivery/delivery.h"
#include "libqm/predict/crossing.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/check.h"
#include "libqm/routing/workload.h"
#include "libqm/transport/receiving.h"

namespace qm {
namespace {

class Traveller {
public:
    Traveller(Neighbours& neighbours, RoutePrediction& prediction)
        : neighbours_(neighbours), prediction_(prediction) {}

    /// Resolves the address on one manager. Returns whether it goes on through a channel.
    bool pass_through(Transaction& tx, const Address& address) {
        Delivery delivery{tx};
        delivery.belong_to(handle_);
        const Route& route = delivery.route(address);
        shown_ = hops_ == 0 || holds(tx, RequiredAuthority::on_manager(Authority::dsp));
        for (const Step& step : route.steps) add(tx.manager_name(), to_string(step));
        prediction_.destination = route.steps.empty() ? address : route.steps.back().result;
        if (hops_ == 0) note_start(tx, route);
        prediction_.failure = delivery.never_takes(address, 0);
        if (prediction_.failure) return false;
        if (!route.publishes())
            limit_length(delivery.length_limit(address),
                         [&](std::size_t limit) { return delivery.too_long(address, limit + 1); });
        if (route.spreads()) return choose_member(tx, *route.workload);
        if (route.onward) return leave_by(tx, {route.queue().name});
        prediction_.destination.manager = tx.manager_name();
        if (!route.publishes()) note_end(tx, route.queue(), delivery.never_takes(address, UINT64_MAX));
        return false;
    }

    /// Crosses the channel that `pass_through` found. Returns the manager there, if it can be read.
    Manager* cross(Manager& from) {
        const Crossing crossing = examine_far_end(neighbours_, from, near_end_);
        const Sender& sender = crossing.sender;
        if (!prediction_.stall) prediction_.stall = crossing.obstacle;
        if (crossing.peer.empty()) {
            prediction_.unverified = "it is not known which manager comes next";
            return nullptr;
        }
        add(from.name(), fmt::format("channel {} -> {}", sender.channel, crossing.peer));
        limit_length(crossing.max_length(),
                     [&](std::size_t limit) { return too_long_for_channel(sender.channel, limit); });
        handle_ = {.from_cluster_channel = crossing.ends_in_cluster()};
        if (hops_++ == 0 && !prediction_.stall) prediction_.next_manager = crossing.peer;
        if (hops_ == max_hops)
            prediction_.failure =
                Error{Reason::max_activities,
                      fmt::format("the route to {} is a loop", to_string(prediction_.destination)),
                      "Follow it with qmtrace, and correct the definition that leads back."};
        const bool local = from.home().has(crossing.peer);
        if (!local) prediction_.unverified = fmt::format("{} is on another host", crossing.peer);
        return local && !prediction_.failure ? &neighbours_.open(crossing.peer) : nullptr;
    }

private:
    void add(const std::string& manager, std::string text) {
        if (shown_) prediction_.waypoints.push_back({manager, std::move(text)});
    }

    void limit_length(std::size_t limit, const auto& refusal) {
        if (limit >= prediction_.max_length) return;
        prediction_.max_length = limit;
        prediction_.too_long = refusal(limit);
    }

    void note_start(Transaction& tx, const Route& route) {
        if (!route.steps.empty()) prediction_.first_queue = route.steps.front().object.name;
        if (!route.failure) prediction_.landing = route.queue().name;
        const std::string& manager = prediction_.destination.manager;
        if (route.onward || (!manager.empty() && manager != tx.manager_name()))
            prediction_.remote = route.onward.value_or(prediction_.destination);
    }

    void note_end(Transaction& tx, const Object& queue, std::optional<Error> full) {
        const auto most = static_cast<std::uint64_t>(queue.number("MAXDEPTH"));
        prediction_.room = most - std::min(most, queue_depth(tx, queue.name));
        prediction_.full = std::move(full);
        prediction_.needs_header = queue.is("USAGE", "XMITQ");
    }

    /// An idle channel is followed too, so that a wrong name beyond it is found before it starts.
    bool leave_by(Transaction& tx, const Lane& lane) {
        near_end_ = examine_near_end(tx, lane);
        near_end_.looks_across = !near_end_.crossing.sender.channel.empty();
        return true;
    }

    /// Returns whether a cluster would send all the messages to one member.
    bool choose_member(Transaction& tx, const Workload& workload) {
        const std::vector<const Candidate*> eligible = workload.eligible();
        std::set<std::string> members;
        for (const Candidate* one : eligible) members.insert(one->path.manager);
        prediction_.destination = workload.onward(*eligible.front(), members.size() == 1);
        if (members.size() == 1) return leave_by(tx, cluster_lane(eligible.front()->path.channel));
        add(tx.manager_name(), fmt::format("the cluster chooses among {}", fmt::join(members, ", ")));
        prediction_.unverified = "the way beyond each of those members";
        if (hops_ == 0) prediction_.remote = prediction_.destination;
        return false;
    }

    Neighbours& neighbours_;
    RoutePrediction& prediction_;
    /// The next channel that the messages take, and how the last one brought them.
    NearEnd near_end_;
    OpenHandle handle_;
    std::uint32_t hops_ = 0;
    bool shown_ = true;
};

}  // namespace

RoutePrediction predict(Neighbours& neighbours, Manager& manager, const Address& address,
                        const std::function<void(Transaction&)>& prepare) {
    RoutePrediction prediction{.destination = address};
    Traveller traveller{neighbours, prediction};
    {
        Snapshot tx{manager};
        try {
            if (prepare) prepare(tx);
        } catch (const Error& cause) {
            prediction.failure = cause;
            return prediction;
        }
        if (!traveller.pass_through(tx, address)) return prediction;
    }
    try {
        for (Manager* at = traveller.cross(manager); at != nullptr; at = traveller.cross(*at)) {
            Snapshot tx{*at, Manager::Need::any_state};
            if (!traveller.pass_through(tx, Address{prediction.destination})) break;
        }
    } catch (const storage::Failure& failure) {
        prediction.unverified = failure.what();
    }
    return prediction;
}

}  // namespace qm
