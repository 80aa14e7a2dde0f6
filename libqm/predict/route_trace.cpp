#include "libqm/predict/route_trace.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/delivery/copy.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/topic_string.h"
#include "libqm/predict/predictor.h"
#include "libqm/rights/check.h"
#include "libqm/routing/lineage.h"
#include "libqm/routing/workload.h"
#include "libqm/transport/end_rules.h"

namespace qm {
namespace {

using Kind = TraceEvent::Kind;

/// Where the trace stands.
struct TracePoint : Arrival {
    /// As in `TraceEvent`.
    std::size_t level = 0;
    bool next = true;
    std::uint32_t hops = 0;
};

/// Tells of each way that the predictor finds.
class Tracer {
public:
    Tracer(Manager& manager, std::size_t length)
        : predictor_(manager, Predictor::Purpose::put), probe_(probe_message(length)) {}

    void follow(const TracePoint& at) {
        add(at, Kind::open, at.address.queue, "opens " + printable(to_string(at.address)));
        const Opened opened{at.manager, at.address, at.by != nullptr && at.by->ends_in_cluster()};
        if (std::ranges::count(way_, opened) > 0) return end_in_loop(at);
        if (!seen_.insert(opened).second && !at.next) return add(at, Kind::repeated, "", "goes on as above");
        way_.push_back(opened);
        try {
            open(at);
        } catch (const std::exception&) {
            if (way_.size() == 1) throw;
            add(at, Kind::unverified, "", fmt::format("{} cannot be read", at.manager), current_error());
        }
        way_.pop_back();
    }

    std::vector<TraceEvent> events;

private:
    using Opened = std::tuple<std::string, Address, bool>;

    void add(const TracePoint& at, Kind kind, std::string object, std::string text,
             std::optional<Error> cause = {}) {
        events.push_back(
            {kind, at.level, at.manager, std::move(object), std::move(text), at.next, std::move(cause)});
    }

    [[nodiscard]] Batch probe_for(const Address& address, std::uint32_t hops) const {
        Batch probe = probe_;
        probe.descriptor.transmission = Transmission{address, hops};
        return probe;
    }

    void open(const TracePoint& at) {
        Transaction& tx = predictor_.tx(at.manager);
        tx.require_running();
        require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
        const Predictor::Depths before = predictor_.depths();
        Hop hop = predictor_.arrive(at, at.by == nullptr ? probe_ : probe_for(at.address, at.hops - 1));
        const Route& route = hop.route;
        for (const Crossing* failing : hop.failing)
            add(at, Kind::warning, failing->sender.channel,
                fmt::format("channel {} would fail, and its messages would go another way",
                            failing->sender.channel),
                failing->obstacle);
        add_steps(at, route);
        // A put to a model makes a queue, which a channel does not.
        if (at.by == nullptr && !route.failure && route.queue().type == ObjectType::model_queue)
            return add(at, Kind::delivered, route.queue().name,
                       "delivered to a new dynamic queue on " + at.manager);
        if (!hop.mishaps.empty()) return end_in_refusal(at, hop.mishaps.front());
        if (route.publishes()) {
            predictor_.go_back_to(before);
            return publish(at, hop);
        }
        if (!route.onward) return end_on_queue(at, route.queue());

        // A streaming queue's copy goes first, and may take room that the message needs.
        std::vector<Mishap> ignored;
        for (const DryRun::Landing& landing : hop.landings)
            if (landing.is_copy) predictor_.follow(at.manager, landing, ignored);
        const Lane& taken = std::ranges::find(hop.landings, false, &DryRun::Landing::is_copy)->lane;
        route.spreads() ? fork(at, *route.workload, taken, before) : cross(at, taken, *route.onward);
    }

    void fork(const TracePoint& at, const Workload& workload, const Lane& taken,
              const Predictor::Depths& depths) {
        const std::vector<const Candidate*> eligible = workload.eligible();
        for (const Candidate* one : eligible) {
            predictor_.go_back_to(depths);
            const Lane lane = cluster_lane(one->path.channel);
            TracePoint branch = at;
            branch.level += eligible.size() > 1 ? 1U : 0U;
            branch.next = at.next && (one->local ? taken.queue != lane.queue : taken == lane);
            if (one->local) branch.address = {workload.name(), at.manager};
            one->local ? follow(branch)
                       : cross(branch, lane, workload.onward(*one, workload.binding == Binding::open));
        }
    }

    void add_steps(const TracePoint& at, const Route& route) {
        for (const Step& step : route.steps) {
            if (route.workload && !route.failure && &step == &route.steps.back())
                add_candidates(at, *route.workload);
            add(at, Kind::step, step.object.name, to_string(step));
        }
        if (route.workload && route.failure) add_candidates(at, *route.workload);
    }

    void add_candidates(const TracePoint& at, const Workload& workload) {
        constexpr std::array<std::string_view, 3> bindings{"OPEN", "NOTFIXED", "GROUP"};
        for (const Candidate& one : workload.candidates) {
            const std::string where = one.local ? fmt::format("{} (local)", one.path.manager)
                                                : fmt::format("{} in {} by {}", one.path.manager,
                                                              one.path.cluster, one.path.channel);
            if (one.eligible()) {
                add(at, Kind::candidate, one.path.manager,
                    fmt::format("candidate {}: CLWLWGHT({}) DEFBIND({})", where, one.path.weight,
                                bindings.at(static_cast<std::size_t>(workload.binding))));
            } else {
                add(at, Kind::ruled_out, one.path.manager,
                    fmt::format("ruled out {}: {}", where, one.ruled_out));
            }
        }
    }

    void cross(const TracePoint& at, const Lane& lane, const Address& onward) {
        const Departure departure = predictor_.depart(at.manager, lane, probe_for(onward, at.hops));
        const Crossing& crossing = departure.crossing;
        const Sender& sender = crossing.sender;
        if (!sender.channel.empty()) {
            add(at, Kind::channel, sender.channel,
                fmt::format("channel {} to {}", sender.channel,
                            crossing.peer.empty() ? printable(sender.connection) : crossing.peer));
            events.back().transmission_queue = lane.queue;
        }
        if (!departure.mishaps.empty())
            return end_undelivered(at, crossing, onward, departure.mishaps.front());

        const TracePoint there{{crossing.peer, onward, &crossing}, at.level, at.next, at.hops + 1};
        if (crossing.reaches_home) return follow(there);
        if (crossing.unreadable)
            return add(there, Kind::unverified, "",
                       fmt::format("the manager beyond {} cannot be read", sender.channel),
                       crossing.unreadable);
        add(there, Kind::unverified, onward.queue,
            fmt::format("{} is on another host, so {} was not checked there", crossing.peer,
                        to_string(onward)));
    }

    void end_on_queue(const TracePoint& at, const Object& queue) {
        if (!queue.is("USAGE", "XMITQ"))
            return add(at, Kind::delivered, queue.name,
                       fmt::format("delivered to {} on {}", queue.name, at.manager));
        const Departure departure = predictor_.depart(at.manager, {queue.name}, probe_);
        if (const Mishap& mishap = departure.mishaps.at(0); mishap.kind == Mishap::Kind::dead_lettered)
            return end_undelivered(at, departure.crossing, at.address, mishap);
        add(at, Kind::stalls, queue.name,
            fmt::format("no channel takes it from {} on {}", queue.name, at.manager),
            Error{Reason::xmit_q_msg_error,
                  "a message put straight on a transmission queue has no destination",
                  "Put to a remote queue, or to QUEUE@QMGR."});
    }

    /// Each subscriber's copy is a message of its own, with a way of its own.
    void publish(const TracePoint& at, const Hop& hop) {
        add(at, Kind::delivered, hop.route.queue().name, "published on " + at.manager);
        Transaction& tx = predictor_.tx(at.manager);
        const std::string dead_letter_queue{manager_object(tx).text("DEADQ")};
        const std::string_view topic = topic_of(hop.route.steps.back().result).value_or("");
        for (const Object& subscription : subscriptions_to(tx, topic, Lineage{tx, topic}.highest_root())) {
            const TracePoint copy{{at.manager, destination_of(subscription)}, at.level + 1, false};
            add(copy, Kind::step, subscription.name,
                fmt::format("subscription {}{}", subscription.name,
                            selector_of(subscription) ? ", if its SELECTOR is true" : ""));
            const auto sent = std::ranges::find(hop.copies, subscription.name,
                                                [](const auto& one) { return one.first->name; });
            const PublishTally amiss = sent == hop.copies.end() ? PublishTally{} : sent->second;
            if (amiss.dead_lettered > 0) {
                add(copy, Kind::dead_lettered, dead_letter_queue,
                    fmt::format("its copy is dead-lettered to {} on {}", dead_letter_queue, at.manager),
                    amiss.refusal);
            } else if (amiss.skipped > 0) {
                add(copy, Kind::warning, subscription.name, "its copy is left out", amiss.refusal);
            } else {
                follow(copy);
            }
        }
    }

    void end_in_refusal(const TracePoint& at, const Mishap& mishap) {
        if (at.by == nullptr) return add(at, Kind::refused, "", "the put is refused", mishap.cause);
        const Duration patience = at.by->receiver->patience;
        if (is_temporary(mishap.cause.reason()) && patience > Duration{0})
            add(at, Kind::warning, at.by->sender.channel,
                fmt::format("channel {} would first pause for up to {}", at.by->sender.channel,
                            to_string(patience)));
        end_undelivered(at, *at.by, at.address, mishap);
    }

    void end_undelivered(TracePoint at, const Crossing& crossing, const Address& address,
                         const Mishap& mishap) {
        if (mishap.kind == Mishap::Kind::dead_lettered)
            return add(at, Kind::dead_lettered, mishap.queue,
                       fmt::format("dead-lettered to {} on {}", mishap.queue, at.manager), mishap.cause);
        at.manager = crossing.from;
        const Sender& sender = crossing.sender;
        const bool may_move = mishap.kind == Mishap::Kind::stuck &&
                              sender.type == ObjectType::cluster_sender && address.manager.empty();
        add(at, Kind::stalls, sender.lane.queue,
            fmt::format("stalls on {} on {}{}", sender.lane.queue, at.manager,
                        may_move ? ", unless another instance takes it" : ""),
            mishap.cause);
    }

    void end_in_loop(const TracePoint& at) {
        add(at, Kind::dead_lettered, "", fmt::format("goes round until it has crossed {} channels", max_hops),
            Error{Reason::max_activities,
                  fmt::format("the route for {} leads back to {}", printable(to_string(at.address)),
                              at.manager),
                  "Point one of the remote queues, manager aliases or channels above somewhere else."});
    }

    Predictor predictor_;
    Batch probe_;
    std::vector<Opened> way_;
    std::set<Opened> seen_;
};

}  // namespace

std::string_view to_string(TraceEvent::Kind kind) {
    constexpr std::array<std::string_view, 12> names{"open",       "step",    "candidate", "ruled_out",
                                                     "channel",    "warning", "delivered", "repeated",
                                                     "unverified", "refused", "stalls",    "dead_lettered"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<TraceEvent> trace_route(Manager& manager, const Address& address, std::size_t length) {
    Tracer tracer{manager, length};
    tracer.follow({{manager.name(), address}});
    return std::move(tracer.events);
}

}  // namespace qm
