#include "libqm/reroute/orders.h"

#include "libqm/base/text.h"
#include "libqm/reroute/plan.h"

namespace qm {
namespace {

std::string destination_text(const Plan& plan) {
    if (plan.groups.size() == 1) return to_string(plan.groups.front().way.journey.destination);
    return plan.request.options.aim == Aim::sender ? "sender" : "original";
}

/// Local destinations share one pass, and so do those behind one transmission queue, as they wait for it
/// together.
std::vector<Leg> legs_for(const Plan& plan) {
    std::vector<Leg> legs;
    std::map<std::string, std::size_t> shared;
    for (const Group& group : plan.groups) {
        if (group.moving == 0) continue;
        const Journey& journey = group.way.journey;
        std::size_t index = legs.size();
        if (!group.way.objects && group.setbacks.empty())
            index = shared.try_emplace(journey.remote ? journey.landing : "", index).first->second;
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
