// plan_retry: what a retry would do.

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/dead_letters/retry_policy.h"
#include "libqm/delivery/redirects.h"
#include "libqm/predict/predictor.h"

namespace qm {
namespace {

class RetryPlanner {
public:
    RetryPlanner(Predictor& predictor, RetryPolicy& policy, const RetryOptions& options)
        : predictor_(predictor), policy_(policy), redirects_apply_(!options.to) {}

    void add(Batch& batch) {
        Transaction& tx = predictor_.tx();
        const Address* target = policy_.target(tx, batch.descriptor);
        if (target == nullptr) return policy_.count_staying(batch, plan_.untried);
        if (routes_.size() > MoveTally::max_destinations && is_further_dead_end(batch.descriptor, *target))
            return void(routes_[{}].refused += batch.size());
        Delivery& delivery = predictor_.delivery({tx.manager_name(), *target});
        RetryRoute& route = route_of(tx, delivery, batch.descriptor, *target);
        const auto refuse = [&](std::size_t count, const Error& cause) {
            route.refused += count;
            if (!route.refusal) route.refusal = cause;
        };
        if (const auto& veto = policy_.gate.refusal(tx, delivery, *target))
            return refuse(batch.size(), *veto);
        note_destination(tx, batch.descriptor, *target);
        mark_retried(tx, batch.descriptor);
        while (!batch.empty()) {
            if (const auto blocked = blocked_.find(*target); blocked != blocked_.end())
                return refuse(batch.size(), blocked->second);
            const Outcome outcome = predictor_.move(*target, batch, [&route](Mishap mishap) {
                route.undelivered += mishap.messages.size();
                if (!route.mishap) route.mishap = std::move(mishap.cause);
            });
            route.accepted += outcome.accepted;
            if (!outcome.refusal) return;
            refuse(outcome.refused, *outcome.refusal);
            if (is_temporary(outcome.refusal->reason())) blocked_.emplace(*target, *outcome.refusal);
            batch.split_off(outcome.accepted + outcome.refused);
        }
    }

    RetryPlan finish() && {
        for (auto& [destination, route] : routes_) plan_.routes.push_back(std::move(route));
        plan_.warning_about_copies = predictor_.warning_about_copies();
        return std::move(plan_);
    }

private:
    /// The predictor keeps what it learns of each address, and every message may have a missing queue of its
    /// own.
    bool is_further_dead_end(const Descriptor& descriptor, const Address& target) {
        return descriptor.dead_letter && routes_[{}].refusal &&
               !routes_.contains(descriptor.dead_letter->destination) &&
               resolve(predictor_.tx(), target, {}, Cure::not_wanted).failure;
    }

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

    Predictor& predictor_;
    RetryPolicy& policy_;
    bool redirects_apply_;
    RetryPlan plan_;
    std::map<Address, RetryRoute> routes_;
    /// Once a destination is full or inhibited, a retry leaves all its later messages.
    std::map<Address, Error> blocked_;
};

}  // namespace

RetryPlan plan_retry(const FailedMessages& messages, const RetryOptions& options) {
    RetryPolicy policy{messages.queue(), options};
    policy.check_destination(messages.manager());
    messages.require_gets_allowed();
    while (true) {
        Scan scan = messages.look(false);
        Predictor predictor{messages.manager(), Predictor::Purpose::put};
        RetryPlanner planner{predictor, policy, options};
        for (; !scan.done(); predictor.run_channels())
            scan.step(predictor.tx(), UINT64_MAX, [&](Batch& batch) {
                planner.add(batch);
                return true;
            });
        if (!policy.gate.ask_other_managers(messages.manager().home())) return std::move(planner).finish();
    }
}

}  // namespace qm
