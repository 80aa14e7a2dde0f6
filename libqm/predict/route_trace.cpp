#include "libqm/predict/route_trace.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/delivery/copy.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/topic_string.h"
#include "libqm/predict/crossing.h"
#include "libqm/rights/check.h"
#include "libqm/routing/lineage.h"
#include "libqm/routing/round_robin.h"
#include "libqm/transport/receiving.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

using Kind = TraceEvent::Kind;

/// The message as a manager gets it.
struct Arrival {
    std::string manager;
    Address address;
    /// The channel that brought it, unless it is the put.
    std::optional<Crossing> by;
    std::size_t level = 0;
    bool next = true;

    [[nodiscard]] bool from_cluster() const { return by && by->ends_in_cluster(); }
};

/// One of the ways on from a manager.
struct Branch {
    /// Null outside a cluster.
    const Candidate* candidate = nullptr;
    Address onward;
    /// Not set for the local instance of a cluster queue.
    std::optional<Crossing> crossing;
};

class Tracer {
public:
    Tracer(Manager& manager, std::size_t length) : neighbours_(manager) {
        storage::Packer packer;
        packer.describe({});
        packer.adopt(std::string(length, ' '));
        probe_ = packer.take().front();
    }

    void follow(const Arrival& at) {
        add(at, Kind::open, at.address.queue, "opens " + printable(to_string(at.address)));
        const Opened opened{at.manager, at.address, at.from_cluster()};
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

    void add(const Arrival& at, Kind kind, std::string object, std::string text,
             std::optional<Error> cause = {}) {
        events.push_back(
            {kind, at.level, at.manager, std::move(object), std::move(text), at.next, std::move(cause)});
    }

    void open(const Arrival& at) {
        Manager& manager = neighbours_.open(at.manager);
        OpenHandle handle{.from_cluster_channel = at.from_cluster()};
        Route route;
        if (const auto refusal = rehearse(manager, at, handle, route)) {
            add_steps(at, route);
            return end_in_refusal(at, *refusal);
        }
        std::vector<Branch> branches = branches_of(manager, route);
        if (route.spreads()) allow_for_reallocation(manager, at, handle, route, branches);
        add_steps(at, route);
        if (branches.empty()) return end_in_delivery(at, route);

        const Candidate* first = nullptr;
        if (route.spreads()) {
            Snapshot tx{manager};
            first = &next_in_turn(tx, *route.workload);
        }
        for (const Branch& branch : branches) {
            Arrival fork = at;
            fork.level += branches.size() > 1 ? 1U : 0U;
            fork.next = at.next && branch.candidate == first;
            take(fork, branch);
        }
    }

    /// The refusal that a real put would meet.
    std::optional<Error> rehearse(Manager& manager, const Arrival& at, OpenHandle& handle, Route& route) {
        Snapshot tx{manager, Manager::Need::running};
        require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
        Delivery delivery{tx};
        delivery.belong_to(handle);
        route = delivery.route(at.address);
        if (at.by && probe_.longest() > at.by->receiver->max_length)
            return too_long_for_channel(at.by->sender.channel, at.by->receiver->max_length);
        // A put to a model makes a queue, which a channel does not.
        if (!at.by && !route.failure && route.queue().type == ObjectType::model_queue) return std::nullopt;
        Outcome outcome;
        delivery.rehearse([&] { outcome = delivery.put(at.address, Batch{probe_}); });
        return outcome.refusal;
    }

    std::vector<Branch> branches_of(Manager& manager, const Route& route) {
        if (!route.onward) return {};
        if (!route.spreads())
            return {{nullptr, *route.onward, examine_crossing(neighbours_, manager, {route.queue().name})}};
        const Workload& workload = *route.workload;
        std::vector<Branch> branches;
        for (const Candidate* one : workload.eligible()) {
            Branch& branch = branches.emplace_back(
                Branch{one, workload.onward(*one, workload.binding == Workload::Binding::open)});
            if (!one->local)
                branch.crossing = examine_crossing(neighbours_, manager, cluster_lane(one->path.channel));
        }
        return branches;
    }

    /// A message that is not bound leaves a channel that fails for one that works, so the route is resolved
    /// again as it would be after each failure.
    void allow_for_reallocation(Manager& manager, const Arrival& at, OpenHandle handle, Route& route,
                                std::vector<Branch>& branches) {
        if (route.workload->binding == Workload::Binding::open &&
            route.workload->subject != Workload::Subject::manager)
            return;
        Route later = route;
        std::vector<Crossing> failed;
        std::vector<Branch> others = branches;
        for (std::size_t known = SIZE_MAX; known != failed.size();) {
            known = failed.size();
            for (const Branch& branch : others)
                if (branch.crossing && branch.crossing->obstacle &&
                    handle.failing.insert(branch.crossing->sender.channel).second)
                    failed.push_back(*branch.crossing);
            if (known == failed.size()) break;
            {
                Snapshot tx{manager};
                later = resolve(tx, at.address, handle);
            }
            others = branches_of(manager, later);
        }
        if (std::ranges::any_of(
                others, [](const Branch& branch) { return branch.crossing && branch.crossing->obstacle; }))
            return;
        for (const Crossing& crossing : failed)
            add(at, Kind::warning, crossing.sender.channel,
                fmt::format("channel {} would fail, and its messages would go another way",
                            crossing.sender.channel),
                crossing.obstacle);
        route = std::move(later);
        branches = std::move(others);
    }

    void add_steps(const Arrival& at, const Route& route) {
        for (const Step& step : route.steps) {
            if (route.workload && !route.failure && &step == &route.steps.back())
                add_candidates(at, *route.workload);
            add(at, Kind::step, step.object.name, to_string(step));
        }
        if (route.workload && route.failure) add_candidates(at, *route.workload);
    }

    void add_candidates(const Arrival& at, const Workload& workload) {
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

    void take(const Arrival& at, const Branch& branch) {
        if (!branch.crossing)
            return follow({at.manager, {branch.onward.queue, at.manager}, at.by, at.level, at.next});
        const Crossing& crossing = *branch.crossing;
        const Sender& sender = crossing.sender;
        if (!sender.channel.empty())
            add(at, Kind::channel, sender.channel,
                fmt::format("channel {} to {}", sender.channel,
                            crossing.peer.empty() ? printable(sender.connection) : crossing.peer));
        if (crossing.obstacle) return end_in_stall(at, sender, *crossing.obstacle);
        if (const std::size_t limit = crossing.max_length(); probe_.longest() > limit)
            return end_undeliverable(at, sender, at.manager, sender.uses_dead_letter_queue,
                                     too_long_for_channel(sender.channel, limit));
        const Arrival there{crossing.peer, branch.onward, crossing, at.level, at.next};
        if (crossing.receiver) return follow(there);
        add(there, Kind::unverified, branch.onward.queue,
            fmt::format("{} is on another host, so {} was not checked there", crossing.peer,
                        to_string(branch.onward)));
    }

    void end_in_delivery(const Arrival& at, const Route& route) {
        const Object& queue = route.queue();
        if (route.publishes()) {
            add(at, Kind::delivered, queue.name, "published on " + at.manager);
            return follow_copies(at, topic_of(route.steps.back().result).value_or(""));
        }
        if (queue.type == ObjectType::model_queue)
            return add(at, Kind::delivered, queue.name, "delivered to a new dynamic queue on " + at.manager);
        if (queue.is("USAGE", "XMITQ"))
            return add(at, Kind::stalls, queue.name,
                       fmt::format("no channel takes it from {} on {}", queue.name, at.manager),
                       Error{Reason::xmit_q_msg_error,
                             "a message put straight on a transmission queue has no destination",
                             "Put to a remote queue, or to QUEUE@QMGR."});
        add(at, Kind::delivered, queue.name, fmt::format("delivered to {} on {}", queue.name, at.manager));
    }

    /// Each subscriber's copy is a message of its own, with a way of its own.
    void follow_copies(const Arrival& at, std::string_view topic) {
        std::vector<std::pair<Object, PublishTally>> copies;
        std::string dead_letter_queue;
        {
            Snapshot tx{neighbours_.open(at.manager)};
            dead_letter_queue = manager_object(tx).text("DEADQ");
            const Lineage lineage{tx, topic};
            Delivery delivery{tx};
            delivery.rehearse([&] {
                for (const Object& subscription : subscriptions_to(tx, topic, lineage.highest_root())) {
                    const Copy copy{subscription, lineage.uses_dead_letter_queue()};
                    copies.emplace_back(subscription, copy.send(tx, delivery, Batch{probe_}).amiss);
                }
            });
        }
        for (const auto& [subscription, amiss] : copies) {
            const Arrival copy{at.manager, destination_of(subscription), std::nullopt, at.level + 1, false};
            add(copy, Kind::step, subscription.name, "subscription " + subscription.name);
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

    void end_in_refusal(const Arrival& at, const Error& cause) {
        if (!at.by) return add(at, Kind::refused, "", "the put is refused", cause);
        const Receiver& receiver = *at.by->receiver;
        if (is_temporary(cause.reason()) && receiver.patience > Duration{0})
            add(at, Kind::warning, at.by->sender.channel,
                fmt::format("channel {} would first pause for up to {}", at.by->sender.channel,
                            to_string(receiver.patience)));
        end_undeliverable(at, at.by->sender, at.by->from, receiver.uses_dead_letter_queue, cause);
    }

    /// The message is dead-lettered on `at.manager` if it can be, and otherwise stays with its sender.
    void end_undeliverable(Arrival at, const Sender& sender, const std::string& from,
                           bool uses_dead_letter_queue, const Error& cause) {
        Snapshot tx{neighbours_.open(at.manager)};
        Delivery delivery{tx};
        std::optional<Undeliverable> stuck;
        Batch probe = probe_;
        delivery.rehearse([&] {
            stuck = deliver_or_dead_letter(delivery, probe,
                                           {.destination = at.address,
                                            .dead_letters = {.allowed = uses_dead_letter_queue},
                                            .offer = [&](Batch&) {
                                                return Outcome{0, 1, cause};
                                            }});
        });
        const std::string queue{manager_object(tx).text("DEADQ")};
        if (!stuck)
            return add(at, Kind::dead_lettered, queue,
                       fmt::format("dead-lettered to {} on {}", queue, at.manager), cause);
        at.manager = from;
        end_in_stall(at, sender, stuck->cause);
        if (sender.type == ObjectType::cluster_sender && at.address.manager.empty())
            events.back().text += ", unless another instance takes it";
    }

    void end_in_stall(const Arrival& at, const Sender& sender, const Error& cause) {
        add(at, Kind::stalls, sender.lane.queue,
            fmt::format("stalls on {} on {}", sender.lane.queue, at.manager), cause);
    }

    void end_in_loop(const Arrival& at) {
        add(at, Kind::dead_lettered, "", fmt::format("goes round until it has crossed {} channels", max_hops),
            Error{Reason::max_activities,
                  fmt::format("the route for {} leads back to {}", printable(to_string(at.address)),
                              at.manager),
                  "Point one of the remote queues, manager aliases or channels above somewhere else."});
    }

    Neighbours neighbours_;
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
    tracer.follow({manager.name(), address});
    return std::move(tracer.events);
}

}  // namespace qm
