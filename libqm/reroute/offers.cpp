#include "libqm/reroute/offers.h"

#include <algorithm>
#include <map>
#include <span>

#include "libqm/base/text.h"
#include "libqm/delivery/redirects.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/reroute/plan.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

std::vector<Object> objects_to_offer(Manager& manager, ObjectClass object_class) {
    Snapshot tx{manager};
    require_right_to_see_reroutes(tx);
    std::vector<Object> objects = list_objects(tx, object_class);
    std::erase_if(objects, [](const Object& object) { return object.name.starts_with("SYSTEM."); });
    return objects;
}

bool has_transmission_usage(const Object& queue) {
    return queue.type == ObjectType::local_queue && queue.is("USAGE", "XMITQ");
}

void add_destinations(std::vector<Address>& addresses, Manager& manager, const std::string& qualifier) {
    for (const Object& queue : objects_to_offer(manager, ObjectClass::queue))
        if (queue.type != ObjectType::model_queue && !has_transmission_usage(queue))
            addresses.push_back({queue.name, qualifier});
}

}  // namespace

std::vector<MessageGroup> message_groups(Manager& manager, std::string_view queue, Selection selection) {
    constexpr std::size_t max_groups = 1000;
    Snapshot tx{manager};
    require_right_to_see_reroutes(tx);
    // A count of matching bodies tells what is in them.
    if (!holds(tx, RequiredAuthority::on_queue(queue, Authority::move))) return {};
    std::map<std::pair<std::optional<Reason>, Address>, std::uint64_t> counts;
    Scan scan{tx, visible_lanes(tx, resolve_for_get(tx, queue).name), std::move(selection),
              Scan::Purpose::browse};
    scan.finish(tx, [&](const Batch& batch) {
        const auto& header = batch.descriptor.dead_letter;
        const std::pair key{header ? std::optional{Reason{header->reason}} : std::nullopt,
                            original_place(batch.descriptor, Strip::all).address};
        if (!key.second.queue.empty() && (counts.size() < max_groups || counts.contains(key)))
            counts[key] += batch.size();
    });
    std::vector<MessageGroup> groups;
    groups.reserve(counts.size());
    for (const auto& [key, size] : counts) groups.push_back({key.first, key.second, size});
    std::ranges::stable_sort(groups, std::greater{}, &MessageGroup::count);
    return groups;
}

std::vector<LikelyDestination> likely_destinations(Manager& manager, const std::vector<MessageGroup>& groups,
                                                   const std::vector<Address>& known) {
    constexpr std::size_t groups_considered = 5;
    std::vector<LikelyDestination> likely;
    const auto add = [&](const Address& address, std::string why) {
        if (std::ranges::count(likely, address, &LikelyDestination::address) == 0)
            likely.push_back({address, std::move(why)});
    };
    std::vector<std::string> names;
    names.reserve(known.size());
    for (const Address& address : known) names.push_back(address.queue);
    Snapshot tx{manager};
    for (const MessageGroup& group : std::span{groups}.first(std::min(groups.size(), groups_considered))) {
        const Address was = relative_to(manager.name(), group.destination);
        if (const auto redirect = tx.find<Redirect>(to_string(was)))
            add(redirect->target, "the redirect for " + to_string(was));
        const std::optional<std::string> near = nearest(was.queue, names);
        for (const Address& address : known) {
            if (address != was && address.queue == was.queue)
                add(address, "the same name as " + to_string(was));
            if (address.queue == near) add(address, "a name like " + was.queue);
        }
    }
    return likely;
}

std::vector<Address> known_destinations(Manager& manager) {
    std::vector<Address> addresses;
    add_destinations(addresses, manager, "");
    for (const std::string& name : manager.home().managers()) {
        if (name == manager.name()) continue;
        try {
            Manager other{manager.home(), name};
            add_destinations(addresses, other, name);
        } catch (const std::exception&) {
            continue;  // It is ended, or another user's.
        }
    }
    return addresses;
}

BorrowableNames borrowable_names(Manager& manager) {
    BorrowableNames names;
    for (const Object& queue : objects_to_offer(manager, ObjectClass::queue)) {
        if (queue.type == ObjectType::remote_queue) names.remote_queues.push_back(queue.name);
        if (has_transmission_usage(queue)) names.transmission_queues.push_back(queue.name);
    }
    for (const Object& channel : objects_to_offer(manager, ObjectClass::channel))
        if (channel.type == ObjectType::sender) names.channels.push_back(channel.name);
    return names;
}

}  // namespace qm
