#include "libqm/admin/listing.h"

#include <set>

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/rights/check.h"

namespace qm {

std::vector<std::string> object_names(Manager& manager, ObjectClass object_class) {
    Snapshot tx(manager);
    std::vector<std::string> names;
    for (auto& object : list_objects(tx, object_class)) names.push_back(std::move(object.name));
    return names;
}

std::vector<std::string> object_names(Manager& manager, ObjectType type) {
    Snapshot tx(manager);
    std::vector<std::string> names;
    for (auto& object : list_objects(tx, class_of(type)))
        if (object.type == type) names.push_back(std::move(object.name));
    return names;
}

std::vector<std::string> dead_letter_destinations(Manager& manager) {
    Snapshot tx(manager, Sync::later);
    std::set<std::string> names;
    for (const Object& queue : list_objects(tx, ObjectClass::queue)) {
        if (!holds(tx, RequiredAuthority::on_queue(queue.name, Authority::browse))) continue;
        Scan{tx, lanes_with_dead_letters(tx, queue.name), {}, Scan::Purpose::browse}.step(
            tx, UINT64_MAX, [&](const Batch& batch) {
                if (const auto& header = batch.descriptor.dead_letter)
                    names.insert(header->destination.queue);
                return true;
            });
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> defined_topic_strings(Manager& manager) {
    Snapshot tx(manager);
    std::vector<std::string> topics;
    for (const auto object_class : {ObjectClass::topic, ObjectClass::subscription})
        for (const auto& object : list_objects(tx, object_class))
            if (const auto topic = object.text("TOPICSTR"); !topic.empty()) topics.emplace_back(topic);
    return topics;
}

}  // namespace qm
