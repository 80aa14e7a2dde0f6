#include "libqm/routing/resolve.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/objects/topic_string.h"
#include "libqm/routing/lineage.h"
#include "libqm/routing/workload.h"
#include "libqm/state/repository.h"

namespace qm {
namespace {

/// Definitions that refer to each other end here, far beyond any real chain.
constexpr std::size_t max_steps = 16;

/// The reasons for a transmission queue that is missing, of the wrong type, or of the wrong usage.
struct TransmissionFaults {
    Reason missing;
    Reason type;
    Reason usage;
};
constexpr TransmissionFaults named_faults{Reason::unknown_xmit_q, Reason::xmit_q_type_error,
                                          Reason::xmit_q_usage_error};
constexpr TransmissionFaults default_faults{Reason::unknown_def_xmit_q, Reason::def_xmit_q_type_error,
                                            Reason::def_xmit_q_usage_error};

Object require_transmission_queue(Transaction& tx, const std::string& name, TransmissionFaults faults) {
    auto queue = find_object(tx, ObjectClass::queue, name);
    const auto fault = [&](Reason reason, std::string_view problem, std::string_view verb) {
        return Error{reason, fmt::format("transmission queue {} on {} {}", name, tx.manager_name(), problem),
                     verb.empty() ? ""
                                  : mqsc_line(tx.manager_name(), fmt::format("{} QLOCAL({}) USAGE(XMITQ)",
                                                                             verb, mqsc_quoted(name)))};
    };
    if (!queue) throw fault(faults.missing, "does not exist", "DEFINE");
    if (queue->type != ObjectType::local_queue) throw fault(faults.type, "is not a local queue", "");
    if (!queue->is("USAGE", "XMITQ")) throw fault(faults.usage, "has USAGE(NORMAL)", "ALTER");
    return std::move(*queue);
}

/// Walks the definitions, adding to a route. A dead end throws Error, except for a missing queue or
/// manager: each of a million messages may name its own, and a throw is slow.
class Resolver {
public:
    Resolver(Transaction& tx, Route& route, const OpenHandle& handle, Cure cure)
        : tx_(tx), route_(route), handle_(handle), cure_(cure) {}

    void follow(const Address& address) {
        if (route_.steps.size() >= max_steps)
            throw Error{
                Reason::remote_q_name_error,
                fmt::format("the definitions for {} on {} lead in a circle, or through over {} definitions",
                            to_string(address), here(), max_steps),
                "Point one of the remote queues or manager aliases on the way somewhere else."};
        const auto topic = topic_of(address);
        if (topic) check_topic_string(*topic);
        if (topic && is_here(address.manager))
            return add(Step::Kind::topic, topic_as_queue(tx_, *topic), address);
        if (is_here(address.manager)) return follow_queue(address);
        follow_manager(address);
    }

private:
    [[nodiscard]] const std::string& here() const { return tx_.manager_name(); }
    [[nodiscard]] bool is_here(std::string_view manager) const {
        return manager.empty() || manager == here();
    }
    std::optional<Object> find_queue(std::string_view name) {
        return find_object(tx_, ObjectClass::queue, name);
    }

    void follow_queue(const Address& address) {
        const bool through_alias = !route_.steps.empty() && route_.steps.back().kind == Step::Kind::alias;
        auto found = find_queue(address.queue);
        const bool shared = !found || (found->type == ObjectType::local_queue && names_cluster(*found));
        if (shared && address.manager.empty() && follow_cluster(address, found ? &*found : nullptr)) return;
        if (!found) return fail_for_lack_of(address, through_alias);
        Object object = std::move(*found);
        if (through_alias &&
            (object.type == ObjectType::alias_queue || object.type == ObjectType::model_queue))
            throw Error{Reason::alias_base_q_type_error,
                        fmt::format("alias {} on {} points at {}, which is an alias or a model",
                                    route_.steps.back().object.name, here(), object.name)};
        switch (object.type) {
            case ObjectType::alias_queue: return follow_alias(std::move(object), address);
            case ObjectType::remote_queue: return follow_remote(std::move(object));
            case ObjectType::model_queue: return add(Step::Kind::model_queue, std::move(object), address);
            default: return add(Step::Kind::local_queue, std::move(object), address);
        }
    }

    void fail_for_lack_of(const Address& address, bool through_alias) {
        route_.failure = through_alias           ? unknown_base(route_.steps.back().object)
                         : cure_ == Cure::wanted ? missing_object(tx_, ObjectClass::queue, address.queue)
                                                 : unknown_object(tx_, ObjectClass::queue, address.queue, {});
        if (auto explained = explain_missing_queue(tx_, address, *route_.failure))
            route_.failure = std::move(explained);
    }

    /// Returns whether the route goes on to other members.
    bool follow_cluster(const Address& address, const Object* local) {
        const Object* first = route_.steps.empty() ? nullptr : &route_.steps.front().object;
        auto weighed = weigh_candidates(tx_, address, local, first, handle_);
        if (!weighed) return false;
        route_.workload = std::make_shared<Workload>(std::move(*weighed));
        const Workload& workload = *route_.workload;
        const std::vector<const Candidate*> eligible = workload.eligible();
        if (eligible.empty()) throw no_candidate(tx_, workload);
        if (eligible.back()->local) return false;
        if (workload.subject != Workload::Subject::manager)
            add(Step::Kind::cluster_object, eligible.front()->definition, address);
        transmit(Step::Kind::transmission_queue, std::string{cluster_transmit_queue}, address, named_faults);
        return true;
    }

    void follow_alias(Object alias, const Address& address) {
        Address target{std::string{alias.text("TARGET")}, address.manager};
        if (alias.is("TARGTYPE", "TOPIC")) {
            const auto topic = find_object(tx_, ObjectClass::topic, target.queue);
            if (!topic) throw unknown_base(alias);
            target = topic_address(topic->text("TOPICSTR"), address.manager);
        }
        add(Step::Kind::alias, std::move(alias), target);
        follow(target);
    }

    void follow_remote(Object remote) {
        if (is_manager_alias(remote))
            throw Error{Reason::remote_q_name_error,
                        fmt::format("remote queue {} on {} names no queue", remote.name, here()),
                        fmt::format("Set its RNAME, or use it as a manager alias: QUEUE@{}", remote.name)};
        const Address target{std::string{remote.text("RNAME")}, std::string{remote.text("RQMNAME")}};
        leave_by(Step::Kind::remote_queue, std::move(remote), target);
    }

    void follow_manager(const Address& address) {
        auto named = find_queue(address.manager);
        if (named && is_manager_alias(*named)) {
            const Address target{address.queue, std::string{named->text("RQMNAME")}};
            // An alias may name itself, only to choose the transmission queue.
            if (target.manager != address.manager || !named->text("XMITQ").empty())
                return leave_by(Step::Kind::manager_alias, std::move(*named), target);
        }
        if (named && named->type == ObjectType::local_queue)
            return transmit(Step::Kind::transmission_queue, named->name, address, named_faults);
        if (follow_cluster(address, nullptr)) return;
        const std::string fallback{manager_object(tx_).text("DEFXMITQ")};
        if (fallback.empty()) return void(route_.failure = unknown_manager(address));
        transmit(Step::Kind::default_transmission_queue, fallback, address, default_faults);
    }

    /// Goes on from a remote queue or a manager alias.
    void leave_by(Step::Kind kind, Object definition, const Address& target) {
        const std::string queue{definition.text("XMITQ")};
        add(kind, std::move(definition), target);
        if (queue.empty() || queue == cluster_transmit_queue || is_here(target.manager))
            return follow(target);
        transmit(Step::Kind::transmission_queue, queue, target, named_faults);
    }

    void transmit(Step::Kind kind, const std::string& name, const Address& target,
                  TransmissionFaults faults) {
        Object queue = require_transmission_queue(tx_, name, faults);
        if (!(topic_of(target) || is_valid_name(target.queue)) ||
            !(target.manager.empty() || is_valid_name(target.manager)))
            throw Error{Reason::object_name_error,
                        fmt::format("{} is not a valid address", printable(to_string(target)))};
        add(kind, std::move(queue), target);
        route_.onward = target;
    }

    void add(Step::Kind kind, Object object, const Address& result) {
        route_.steps.push_back({kind, std::move(object), result});
    }

    [[nodiscard]] Error unknown_base(const Object& alias) const {
        return {Reason::unknown_alias_base_q,
                fmt::format("alias {} on {} points at '{}', which does not exist there", alias.name, here(),
                            alias.text("TARGET")),
                alias.is("TARGET", "") || alias.is("TARGTYPE", "TOPIC")
                    ? ""
                    : "Correct its TARGET, or create that queue: " +
                          mqsc_line(here(), "DEFINE QLOCAL", alias.text("TARGET"))};
    }

    [[nodiscard]] Error unknown_manager(const Address& address) const {
        return {
            Reason::unknown_remote_q_mgr,
            fmt::format("{} has no route to queue manager {}", here(), printable(address.manager)),
            fmt::format("Check the name, or define a transmission queue for a sender channel to serve: {}",
                        mqsc_line(here(), "DEFINE QLOCAL", address.manager, "USAGE(XMITQ)"))};
    }

    Transaction& tx_;
    Route& route_;
    const OpenHandle& handle_;
    Cure cure_;
};

Route route_for_input(Transaction& tx, std::string_view name) {
    Route route = resolve(tx, {std::string{name}, tx.manager_name()});
    for (const Step& step : route.steps)
        if (step.kind == Step::Kind::remote_queue)
            throw Error{Reason::option_not_valid_for_type,
                        fmt::format("{} on {} leads to {}, and only a local queue can be read", name,
                                    tx.manager_name(), to_string(step.result)),
                        "Read the queue on its own manager."};
    if (route.failure) throw Error{*route.failure};
    if (route.publishes())
        throw Error{Reason::option_not_valid_for_type,
                    fmt::format("{} on {} leads to a topic, and only a local queue can be read",
                                printable(name), tx.manager_name()),
                    "Read a subscription's queue, or the topic's log with qmbrowse --topic."};
    return route;
}

}  // namespace

std::string to_string(const Step& step) {
    const std::string& name = step.object.name;
    switch (step.kind) {
        case Step::Kind::alias: return fmt::format("alias {} -> {}", name, step.result.queue);
        case Step::Kind::remote_queue:
            return fmt::format("remote queue {} -> {}", name, to_string(step.result));
        case Step::Kind::manager_alias:
            return fmt::format("manager alias {} -> {}", name, to_string(step.result));
        case Step::Kind::transmission_queue: return fmt::format("transmission queue {}", name);
        case Step::Kind::default_transmission_queue:
            return fmt::format("default transmission queue {}", name);
        case Step::Kind::local_queue: return fmt::format("local queue {}", name);
        case Step::Kind::cluster_object:
            return fmt::format("cluster {} {}", step.result.manager.empty() ? "queue" : "manager alias",
                               name);
        case Step::Kind::model_queue: return fmt::format("model queue {}", name);
        case Step::Kind::topic: return printable(name);
    }
    return name;
}

bool is_manager_alias(const Object& object) {
    return object.type == ObjectType::remote_queue && object.text("RNAME").empty();
}

Route resolve(Transaction& tx, const Address& address, const OpenHandle& handle, Cure cure) {
    Route route;
    try {
        Resolver{tx, route, handle, cure}.follow(address);
    } catch (const Error& error) {
        route.failure = error;
    }
    return route;
}

std::optional<Error> transmission_queue_fault(Transaction& tx, const std::string& name) {
    try {
        require_transmission_queue(tx, name, named_faults);
        return std::nullopt;
    } catch (const Error& fault) {
        return fault;
    }
}

Object resolve_for_input(Transaction& tx, std::string_view name) {
    return route_for_input(tx, name).queue();
}

Object resolve_for_get(Transaction& tx, std::string_view name) {
    const Route route = route_for_input(tx, name);
    for (const Step& step : route.steps)
        if (step.object.is("GET", "DISABLED"))
            throw Error{Reason::get_inhibited,
                        fmt::format("gets from {} on {} are inhibited", step.object.name, tx.manager_name()),
                        alter_line(tx.manager_name(), step.object, "GET(ENABLED)")};
    return route.queue();
}

RequiredAuthority authority_to_put(Transaction& tx, const Address& address) {
    if (address.manager.empty() || address.manager == tx.manager_name()) {
        const auto topic = topic_of(address);
        return topic ? Lineage{tx, *topic}.need(tx, Authority::pub)
                     : RequiredAuthority::on_queue(address.queue, Authority::put);
    }
    if (!holds_every_right(tx.manager()))
        if (const Route route = resolve(tx, address); !route.steps.empty())
            if (RequiredAuthority first =
                    RequiredAuthority::on_queue(route.steps.front().object.name, Authority::put);
                holds(tx, first))
                return first;
    return {"RQMNAME", address.manager, authorities(Authority::put)};
}

}  // namespace qm
