#include "libqm/admin/listing.h"

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"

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

std::vector<std::string> defined_topic_strings(Manager& manager) {
    Snapshot tx(manager);
    std::vector<std::string> topics;
    for (const auto object_class : {ObjectClass::topic, ObjectClass::subscription})
        for (const auto& object : list_objects(tx, object_class))
            if (const auto topic = object.text("TOPICSTR"); !topic.empty()) topics.emplace_back(topic);
    return topics;
}

}  // namespace qm
