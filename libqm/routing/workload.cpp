#include "libqm/routing/workload.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/routing/resolve.h"
#include "libqm/routing/round_robin.h"
#include "libqm/state/repository.h"

namespace qm {
namespace {

/// Adds a candidate for each channel to the manager, in `cluster` or, if that is empty, in any that is
/// shared.
void add_candidates(Workload& workload, const Roster& roster, std::string_view manager,
                    std::string_view cluster, const Object& definition) {
    for (const ClusterPath& path : roster.paths_to(manager)) {
        if (!roster.is_in(path.cluster) || !(cluster.empty() || cluster == path.cluster)) continue;
        // A channel may serve several clusters, and counts once.
        const bool repeated = std::ranges::any_of(workload.candidates, [&](const Candidate& known) {
            return known.path.channel == path.channel && known.path.manager == manager;
        });
        if (!repeated) workload.candidates.push_back({path, false, definition});
    }
}

void add_instances(Transaction& tx, Workload& workload, const Roster& roster) {
    const bool aliases = workload.subject == Workload::Subject::manager_alias;
    for (const Instance& instance : instances_of(tx, workload.name()))
        if (is_manager_alias(instance.definition) == aliases)
            add_candidates(workload, roster, instance.manager, instance.cluster, instance.definition);
}

Candidate local_candidate(Transaction& tx, const Roster& roster, const Object& queue) {
    const std::vector<std::string> clusters = clusters_of(tx, queue);
    const auto own = std::ranges::find_first_of(roster.own_paths, clusters, {}, &ClusterPath::cluster);
    return {own == roster.own_paths.end() ? ClusterPath{tx.manager_name()} : *own, true, queue};
}

/// The steps of the algorithm. Each narrows the eligible candidates, and says why.
class Sieve {
public:
    Sieve(Transaction& tx, Workload& workload, const OpenHandle& handle)
        : tx_(tx), workload_(workload), candidates_(workload.candidates), handle_(handle) {}

    void run() {
        drop_unusable();
        if (keep_bound() || keep_local()) return;
        keep_highest("CLWLRANK", "channel", [](const Candidate& one) { return one.path.rank; });
        keep_highest("CLWLRANK", "queue",
                     [](const Candidate& one) { return one.definition.number("CLWLRANK"); });
        keep_best([](const Candidate& one) { return one.path.suspended ? 0 : 1; },
                  [](const Candidate& /*one*/, std::int64_t /*best*/) { return "its manager is suspended"; });
        keep_healthiest();
        keep_preferred_networks();
        keep_highest("CLWLPRTY", "channel", [](const Candidate& one) { return one.path.priority; });
        keep_highest("CLWLPRTY", "queue",
                     [](const Candidate& one) { return one.definition.number("CLWLPRTY"); });
        keep_recently_used();
    }

private:
    void rule_out(const auto& condition, const auto& why) {
        for (Candidate& one : candidates_)
            if (one.eligible() && condition(one)) one.ruled_out = why(one);
    }

    void keep_best(const auto& score, const auto& why) {
        std::vector<std::int64_t> scores;
        for (const Candidate& one : candidates_) scores.push_back(one.eligible() ? score(one) : INT64_MIN);
        const std::int64_t best = std::ranges::max(scores);
        for (std::size_t index = 0; index < scores.size(); ++index)
            if (Candidate& one = candidates_[index]; one.eligible() && scores[index] < best)
                one.ruled_out = why(one, best);
    }

    void keep_highest(std::string_view attribute, std::string_view owner, const auto& value) {
        keep_best(value, [&](const Candidate& one, std::int64_t best) {
            return fmt::format("{}({}) of the {} is below {}", attribute, value(one), owner, best);
        });
    }

    void drop_unusable() {
        rule_out([](const Candidate& one) { return one.definition.is("PUT", "DISABLED"); },
                 [](const Candidate& /*one*/) { return "PUT(DISABLED)"; });
        rule_out([](const Candidate& one) { return !one.path.rival.empty(); },
                 [](const Candidate& one) {
                     return fmt::format("{} had a channel named {} first", one.path.rival, one.path.channel);
                 });
    }

    bool keep_bound() {
        const auto bound = handle_.bindings.find(workload_.name());
        if (bound == handle_.bindings.end()) return false;
        rule_out(
            [&](const Candidate& one) { return one.path.channel != bound->second; },
            [&](const Candidate& /*one*/) { return "DEFBIND(OPEN) has bound the puts to another instance"; });
        return true;
    }

    bool keep_local() {
        const Candidate& first = candidates_.front();
        if (!first.local || !first.eligible()) return false;
        const bool inherits = first.definition.is("CLWLUSEQ", "QMGR");
        const bool prefers = (inherits ? manager_object(tx_) : first.definition).is("CLWLUSEQ", "LOCAL");
        if (!prefers && !handle_.from_cluster_channel) return false;
        rule_out([](const Candidate& one) { return !one.local; },
                 [&](const Candidate& /*one*/) {
                     return prefers ? "CLWLUSEQ(LOCAL) prefers the local instance"
                                    : "what a cluster channel brings stays on the local instance";
                 });
        return true;
    }

    ChannelState state_of(const Candidate& one) {
        if (one.local) return ChannelState::running;
        const ChannelState state = cluster_channel_state(tx_, one.path.channel);
        const bool foreseen = state == ChannelState::running && handle_.failing.contains(one.path.channel);
        return foreseen ? ChannelState::retrying : state;
    }

    void keep_healthiest() {
        keep_best(
            [&](const Candidate& one) {
                const ChannelState state = state_of(one);
                return state == ChannelState::running ? 2 : state == ChannelState::retrying ? 1 : 0;
            },
            [&](const Candidate& one, std::int64_t /*best*/) {
                return fmt::format("its channel is {}", to_string(state_of(one)));
            });
    }

    void keep_preferred_networks() {
        std::map<std::string_view, std::int32_t> best;
        for (const Candidate* one : workload_.eligible())
            best[one->path.manager] = std::max(best[one->path.manager], one->path.net_priority);
        rule_out([&](const Candidate& one) { return one.path.net_priority < best[one.path.manager]; },
                 [&](const Candidate& one) {
                     return fmt::format("NETPRTY({}) is below {}", one.path.net_priority,
                                        best[one.path.manager]);
                 });
    }

    void keep_recently_used() {
        std::vector<const Candidate*> eligible = workload_.eligible();
        if (eligible.size() < 2) return;
        const std::int64_t most = manager_object(tx_).number("CLWLMRUC");
        if (std::ssize(eligible) <= most) return;
        const std::set<std::string> used = channels_in_rotation(tx_, workload_);
        std::stable_partition(eligible.begin(), eligible.end(),
                              [&](const Candidate* one) { return used.contains(one->path.channel); });
        eligible.resize(static_cast<std::size_t>(most));
        rule_out([&](const Candidate& one) { return std::ranges::count(eligible, &one) == 0; },
                 [&](const Candidate& /*one*/) { return fmt::format("CLWLMRUC({}) is reached", most); });
    }

    Transaction& tx_;
    Workload& workload_;
    std::vector<Candidate>& candidates_;
    const OpenHandle& handle_;
};

Binding binding_of(const Object& definition) {
    using enum Binding;
    if (find_attribute(definition.type, "DEFBIND") == nullptr || definition.is("DEFBIND", "OPEN"))
        return open;
    return definition.is("DEFBIND", "GROUP") ? group : not_fixed;
}

/// The first definition on the route decides. A manager alias stands for many queues, so one that has the
/// default leaves it to the queue.
Binding choose_binding(const Workload& workload, const Object* first) {
    if (workload.subject == Workload::Subject::manager) return Binding::open;
    if (first != nullptr && !(is_manager_alias(*first) && first->is("DEFBIND", "OPEN")))
        return binding_of(*first);
    const std::vector<const Candidate*> eligible = workload.eligible();
    const bool own = workload.candidates.front().local || eligible.empty();
    return binding_of((own ? &workload.candidates.front() : eligible.front())->definition);
}

std::vector<std::string> hosts_of(const Workload& workload) {
    std::set<std::string> hosts;
    for (const Candidate& one : workload.candidates) hosts.insert(one.path.manager);
    return {hosts.begin(), hosts.end()};
}

/// The name of a manager alias that frees the choice of manager, and whether it is defined. One that is not
/// has a name that no other queue has.
std::pair<std::string, bool> blank_alias_for(Transaction& tx, const std::string& cluster) {
    for (int number = 1;; ++number) {
        const std::string name = fmt::format("ANY{}.{}", number > 1 ? fmt::to_string(number) : "", cluster)
                                     .substr(0, longest_name);
        const auto queue = find_object(tx, ObjectClass::queue, name);
        if (!queue || (is_manager_alias(*queue) && queue->is("RQMNAME", "")))
            return {name, queue.has_value()};
    }
}

}  // namespace

std::vector<const Candidate*> Workload::eligible() const {
    std::vector<const Candidate*> chosen;
    for (const Candidate& one : candidates)
        if (one.eligible()) chosen.push_back(&one);
    return chosen;
}

Address Workload::onward(const Candidate& candidate, bool bound) const {
    return subject == Subject::queue && bound ? Address{address.queue, candidate.path.manager} : address;
}

std::optional<Workload> weigh_candidates(Transaction& tx, const Address& address, const Object* local,
                                         const Object* first, const OpenHandle& handle) {
    const Roster roster = load_roster(tx);
    if (roster.paths.empty()) return std::nullopt;
    Workload workload{.address = address};
    if (!address.manager.empty()) {
        workload.subject = Workload::Subject::manager;
        add_candidates(workload, roster, address.manager, {}, {.type = ObjectType::local_queue});
        if (workload.candidates.empty()) workload.subject = Workload::Subject::manager_alias;
    }
    if (workload.candidates.empty()) add_instances(tx, workload, roster);
    if (workload.candidates.empty()) return std::nullopt;
    if (local != nullptr)
        workload.candidates.insert(workload.candidates.begin(), local_candidate(tx, roster, *local));
    Sieve{tx, workload, handle}.run();
    workload.binding = handle.binding ? *handle.binding : choose_binding(workload, first);
    return workload;
}

Error no_candidate(Transaction& tx, const Workload& workload) {
    const auto inhibited = [](const Candidate& one) { return one.definition.is("PUT", "DISABLED"); };
    const Candidate& first = workload.candidates.front();
    if (std::ranges::all_of(workload.candidates, inhibited))
        return {Reason::cluster_put_inhibited,
                fmt::format("puts to cluster queue {} are inhibited on {}", workload.name(),
                            fmt::join(hosts_of(workload), ", ")),
                alter_line(first.path.manager, first.definition, "PUT(ENABLED)")};
    const Candidate& other = *std::ranges::find_if_not(workload.candidates, inhibited);
    return {Reason::cluster_resolution_error,
            fmt::format("{} cannot reach {} on {}: {}", tx.manager_name(), workload.name(),
                        other.path.manager, other.ruled_out),
            other.path.rival.empty()
                ? "That instance takes no more messages. Put the rest with a new command."
                : "Give each member's CLUSRCVR channel a name of its own."};
}

std::optional<Error> explain_missing_queue(Transaction& tx, const Address& address, const Error& failure) {
    const Roster roster = load_roster(tx);
    const std::string& here = tx.manager_name();
    if (address.manager.empty()) {
        if (roster.uninformed.empty()) return std::nullopt;
        return Error{
            Reason::cluster_resolution_error,
            fmt::format("{}, and no full repository of cluster {} has answered it", failure.what(),
                        roster.uninformed.front()),
            fmt::format("It needs a CLUSSDR channel in that cluster to a manager with REPOS({}), named "
                        "like that manager's CLUSRCVR. To see why one stalls: qmchannel status -m {}",
                        mqsc_quoted(roster.uninformed.front()), shell_quoted(here))};
    }
    Workload elsewhere{.address = {address.queue}};
    if (!roster.paths.empty()) add_instances(tx, elsewhere, roster);
    if (elsewhere.candidates.empty()) return std::nullopt;
    const auto [alias, defined] = blank_alias_for(tx, elsewhere.candidates.front().path.cluster);
    const std::string definition = mqsc_line(
        here,
        fmt::format("DEFINE QREMOTE({}) RNAME(' ') RQMNAME(' ') DEFBIND(NOTFIXED)", mqsc_quoted(alias)));
    return Error{
        failure.reason(),
        fmt::format("{}. It is a cluster queue on {}, but naming {} as the manager keeps the search there",
                    failure.what(), fmt::join(hosts_of(elsewhere), ", "), here),
        fmt::format("From outside the cluster, send with RQMNAME({}) and an XMITQ that leads to {}{}\n"
                    "From inside it, give the clustered alias DEFBIND(NOTFIXED).",
                    mqsc_quoted(alias), here, defined ? "." : ", after: " + definition)};
}

}  // namespace qm
