#include "libqm/reroute/offers.h"

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/reroute/plan.h"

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
