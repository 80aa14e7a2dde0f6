#include "libqm/reroute/orders.h"

#include <map>
#include <set>
#include <tuple>

#include "libqm/base/text.h"
#include "libqm/reroute/plan.h"

namespace qm {
namespace {

std::string destination_text(const Plan& plan) {
    if (plan.groups.size() == 1) return to_string(plan.groups.front().way.prediction.destination);
    return plan.request.options.aim == Aim::sender ? "sender" : "original";
}

/// Local destinations share one pass, and so do those behind one transmission queue, as they wait for it
/// together. A destination that takes only some of its messages has its own, for all the names that lead
/// there.
std::vector<Leg> legs_for(const Plan& plan) {
    std::vector<Leg> legs;
    std::map<std::string, std::size_t> shared;
    std::map<std::tuple<Address, std::string, std::size_t>, std::size_t> apart;
    std::set<Address> taking_some;
    for (const Group& group : plan.groups)
        if (group.moving > 0 && !group.unmoved.empty()) taking_some.insert(group.way.prediction.destination);
    for (const Group& group : plan.groups) {
        if (group.moving == 0) continue;
        const RoutePrediction& prediction = group.way.prediction;
        std::size_t index = legs.size();
        const std::string exit_queue = prediction.remote ? prediction.landing : "";
        if (!group.way.objects)
            index = taking_some.contains(prediction.destination)
                        ? apart
                              .try_emplace(
                                  {prediction.destination, exit_queue, group.max_length.value_or(SIZE_MAX)},
                                  index)
                              .first->second
                        : shared.try_emplace(exit_queue, index).first->second;
        if (index == legs.size())
            legs.push_back({.objects = group.way.objects, .remote = prediction.remote.value_or(Address{})});
        if (group.max_length) legs[index].max_length = group.max_length;
        legs[index].consignments.push_back(
            {group.places, group.way.entry, prediction.destination, group.moving});
    }
    return legs;
}

}  // namespace

JobRecord record_for(const Plan& plan) {
    return {Job{.source = plan.selection_count.source,
                .destination = destination_text(plan),
                .copy = plan.request.options.copy,
                .selected = plan.selection_count.selected,
                .unmoved = plan.unmoved()}};
}

JobOrders orders_for(const Plan& plan) {
    JobOrders orders{.options = plan.request.options,
                     .selection = StoredSelection::of(plan.request.selection),
                     .planned = plan.selection_count.taken,
                     .source_created = plan.selection_count.source_created,
                     .lanes = plan.selection_count.lanes,
                     .legs = legs_for(plan)};
    for (const RequiredAuthority& need : plan.rights) orders.rights.push_back({need});
    return orders;
}

}  // namespace qm
