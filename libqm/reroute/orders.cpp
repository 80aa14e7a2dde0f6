#include "libqm/reroute/orders.h"

#include <map>
#include <set>
#include <tuple>

#include "libqm/base/text.h"
#include "libqm/reroute/plan.h"

namespace qm {
namespace {

std::string destination_text(const Plan& plan) {
    if (plan.groups.size() == 1) return to_string(plan.groups.front().way.journey.destination);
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
        if (group.moving > 0 && !group.setbacks.empty()) taking_some.insert(group.way.journey.destination);
    for (const Group& group : plan.groups) {
        if (group.moving == 0) continue;
        const Journey& journey = group.way.journey;
        std::size_t index = legs.size();
        const std::string exit_queue = journey.remote ? journey.landing : "";
        if (!group.way.objects)
            index = taking_some.contains(journey.destination)
                        ? apart.try_emplace({journey.destination, exit_queue, journey.most_length}, index)
                              .first->second
                        : shared.try_emplace(exit_queue, index).first->second;
        if (index == legs.size())
            legs.push_back({.objects = group.way.objects, .remote = journey.remote.value_or(Address{})});
        if (group.sifts_by_length) legs[index].most_length = journey.most_length;
        legs[index].consignments.push_back(
            {group.places, group.way.entry, journey.destination, group.moving});
    }
    return legs;
}

}  // namespace

JobRecord record_for(const Plan& plan) {
    return {Job{.source = plan.census.source,
                .destination = destination_text(plan),
                .copy = plan.request.options.copy,
                .selected = plan.census.selected,
                .setbacks = plan.setbacks()}};
}

JobOrders orders_for(const Plan& plan) {
    JobOrders orders{.options = plan.request.options,
                     .selection = StoredSelection::of(plan.request.selection),
                     .planned = plan.census.taken,
                     .source_created = plan.census.source_created,
                     .lanes = plan.census.lanes,
                     .legs = legs_for(plan)};
    for (const Need& need : plan.rights) orders.rights.push_back({need});
    return orders;
}

}  // namespace qm
