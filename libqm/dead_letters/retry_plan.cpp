// plan_retry: what a retry would do.

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/dead_letters/retry_policy.h"
#include "libqm/delivery/redirects.h"
#include "libqm/queues/queue.h"

namespace qm {
namespace {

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

RetryPlan plan_retry(const FailedMessages& messages, const RetryOptions& options) {
    RetryPolicy policy{messages.queue(), options};
    policy.check_destination(messages.manager());
    while (true) {
        RetryPlanner planner{policy, options};
        messages.survey(
            [&](Transaction& tx, Delivery& delivery, Batch& batch) { planner.add(tx, delivery, batch); });
        if (!policy.gate.ask_other_managers(messages.manager().home())) return std::move(planner).finish();
    }
}

}  // namespace qm
