#include "libqm/dead_letters/retry.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/dead_letters/departures.h"
#include "libqm/delivery/redirects.h"
#include "libqm/queues/queue.h"

namespace qm {
namespace {

/// The decisions of a retry, which its plan shares.
class RetryPolicy {
public:
    RetryPolicy(const FailedMessages& messages, const RetryOptions& options)
        : gate(messages.queue()), options_(options) {
        if (!options.to) return;
        std::optional<Error> refusal;
        do {
            Transaction tx{messages.manager()};
            Delivery delivery{tx};
            refusal = delivery.route(*options.to).failure;
            if (!refusal) refusal = gate.refusal(tx, delivery, *options.to);
        } while (gate.ask_other_managers(messages.manager().home()));
        if (refusal) throw Error{*refusal};
    }

    /// Null if the message is to stay.
    const Address* target(Transaction& tx, const Descriptor& descriptor) {
        if (is_spent(descriptor)) return nullptr;
        if (options_.to) return &*options_.to;
        if (!descriptor.dead_letter) return nullptr;
        if (options_.assumed_redirect) return &*options_.assumed_redirect;
        return &redirector_.target(tx, descriptor.dead_letter->destination);
    }

    void count_staying(const Batch& batch, Untried& untried) const {
        (is_spent(batch.descriptor) ? untried.out_of_retries : untried.without_header) += batch.size();
    }

    Gate gate;

private:
    [[nodiscard]] bool is_spent(const Descriptor& descriptor) const {
        return descriptor.recovery.retries >= options_.max_retries;
    }

    const RetryOptions& options_;
    Redirector redirector_;
};

class RetryPlanner {
public:
    RetryPlanner(RetryPolicy& policy, const RetryOptions& options)
        : policy_(policy), redirects_apply_(!options.to) {}

    void add(Transaction& tx, Delivery& delivery, Batch& batch) {
        const Address* target = policy_.target(tx, batch.descriptor);
        if (target == nullptr) return policy_.count_staying(batch, plan_.untried);
        RetryRoute& route = route_of(tx, delivery, batch.descriptor, *target);
        while (!batch.empty()) {
            const Outcome outcome = predict(tx, delivery, *target, batch);
            route.accepted += outcome.accepted;
            route.refused += outcome.refused;
            if (!route.refusal) route.refusal = outcome.refusal;
            batch.split_off(outcome.accepted + outcome.refused);
        }
    }

    RetryPlan finish() && {
        for (auto& [destination, route] : routes_) plan_.routes.push_back(std::move(route));
        return std::move(plan_);
    }

private:
    RetryRoute& route_of(Transaction& tx, Delivery& delivery, const Descriptor& descriptor,
                         const Address& target) {
        const Address destination = descriptor.dead_letter ? descriptor.dead_letter->destination : Address{};
        if (const auto known = routes_.find(destination); known != routes_.end()) return known->second;
        if (routes_.size() >= MoveTally::max_destinations) return routes_[{}];
        RetryRoute route{.destination = destination, .target = target};
        if (redirects_apply_ && target != destination)
            route.steps.push_back(fmt::format("redirect {} -> {}", destination.queue, to_string(target)));
        for (const Step& step : delivery.route(target).steps) {
            if (step.kind != Step::Kind::local_queue) route.steps.push_back(to_string(step));
            route.target = step.result;
        }
        route.target = relative_to(tx.manager_name(), route.target);
        return routes_[destination] = std::move(route);
    }

    /// A transmission queue is taken to have room, as its channel runs between the steps of a retry.
    Outcome predict(Transaction& tx, Delivery& delivery, const Address& target, Batch& batch) {
        auto refusal = policy_.gate.refusal(tx, delivery, target);
        if (!refusal) refusal = delivery.never_takes(target, 1);
        if (refusal) return {0, batch.size(), refusal};
        Outcome outcome = sort_by_length(tx, batch, delivery.length_limit(target));
        if (outcome.refused > 0) outcome.refusal = delivery.too_long(target, batch.longest());
        const Route& route = delivery.route(target);
        if (route.onward || route.publishes()) return outcome;

        const Object& queue = route.queue();
        const auto [depth, added] = depths_.try_emplace(queue.name);
        if (added) depth->second = queue_depth(tx, queue.name);
        if (auto full = delivery.never_takes(target, depth->second + outcome.accepted)) {
            const auto most = static_cast<std::uint64_t>(queue.number("MAXDEPTH"));
            const std::uint64_t room = most - std::min(most, depth->second);
            outcome = {room, batch.size() - room, std::move(full)};
        }
        depth->second += outcome.accepted;
        return outcome;
    }

    RetryPolicy& policy_;
    bool redirects_apply_;
    RetryPlan plan_;
    std::map<Address, RetryRoute> routes_;
    /// The depth that each local queue would have reached.
    std::map<std::string, std::uint64_t> depths_;
};

}  // namespace

RetryTally retry(const FailedMessages& messages, const RetryOptions& options) {
    RetryPolicy policy{messages, options};
    Logbook logbook{messages.queue()};
    RetryTally tally;
    std::set<Address> found_full;

    MoveRules rules{.on_refusal = MoveRules::OnRefusal::go_on};
    rules.direct = [&](Transaction& tx, Descriptor& descriptor) -> Target {
        const Address* target = policy.target(tx, descriptor);
        if (target == nullptr) return Stay{};
        note_destination(tx, descriptor, *target);
        mark_retried(tx, descriptor);
        return *target;
    };
    rules.veto = [&](Transaction& tx, Delivery& delivery, const Address& target,
                     const Descriptor& /*marked*/) { return policy.gate.refusal(tx, delivery, target); };
    rules.after_moving = [&](Transaction& /*tx*/, const Batch& batch, const Target& target) {
        logbook.note("retry", batch, target);
    };
    rules.after_staying = [&](Transaction& /*tx*/, const Batch& batch) {
        policy.count_staying(batch, tally.untried);
    };
    rules.after_refusal =
        rules.after_blocking = [&](Transaction& tx, const Batch& batch, const Error& cause) {
            const Address& target = *policy.target(tx, batch.descriptor);
            // Only the message that found its queue full was tried. Those behind it are left untouched.
            const bool full = cause.reason() == Reason::q_full;
            if (full && !found_full.insert(target).second) return;
            Batch refused = full ? batch.first(1) : batch;
            note_refusal(tx, refused, target, cause);
            tx.store().amend(refused);
        };

    Pace pace = options.pace;
    pace.progress = [&](const MoveTally& so_far) {
        policy.gate.ask_other_managers(messages.manager().home());
        if (options.pace.progress) options.pace.progress(so_far);
    };
    Mover mover{messages.take(), std::move(rules)};
    Connection{messages.manager()}.move(mover, pace, [&](Transaction& tx) { logbook.write(tx); });
    static_cast<MoveTally&>(tally) = mover.tally();
    return tally;
}

RetryPlan plan_retry(const FailedMessages& messages, const RetryOptions& options) {
    RetryPolicy policy{messages, options};
    while (true) {
        RetryPlanner planner{policy, options};
        messages.survey(
            [&](Transaction& tx, Delivery& delivery, Batch& batch) { planner.add(tx, delivery, batch); });
        if (!policy.gate.ask_other_managers(messages.manager().home())) return std::move(planner).finish();
    }
}

}  // namespace qm
