#include "libqm/routing/lineage.h"

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/table/rows.h"
#include "libqm/objects/topic_string.h"

namespace qm {

Lineage::Lineage(Transaction& tx, std::string_view topic) {
    for (const std::string_view ancestor : ancestry_of(topic))
        if (const auto name = ancestor.empty() ? std::nullopt : topic_named_by(tx, ancestor))
            topics_.push_back(require_object(tx, ObjectClass::topic, *name));
    topics_.push_back(find_object(tx, ObjectClass::topic, base_topic)
                          .value_or(Object{.type = ObjectType::topic, .name = std::string{base_topic}}));
}

const Object& Lineage::giver(std::string_view attribute) const {
    for (const Object& topic : topics_)
        if (!topic.is(attribute, "ASPARENT") && !topic.is(attribute, "")) return topic;
    return topics_.back();
}

std::string_view Lineage::highest_root() const {
    for (const Object& topic : topics_)
        if (topic.is("WILDCARD", "BLOCK")) return topic.text("TOPICSTR");
    return {};
}

RequiredAuthority Lineage::need(Transaction& tx, Authority authority) const {
    const auto on = [&](const Object& topic) {
        return RequiredAuthority::on(ObjectClass::topic, topic.name, authorities(authority));
    };
    for (const Object& topic : topics_)
        if (holds(tx, on(topic))) return on(topic);
    return on(topics_.front());
}

Object topic_as_queue(Transaction& tx, std::string_view topic) {
    const Lineage lineage{tx, topic};
    Object queue{.type = ObjectType::local_queue, .name = topic_address(topic).queue};
    queue.set("MAXDEPTH", std::to_string(table::unbounded));
    queue.set("MAXMSGL", std::to_string(table::largest_message));
    for (const std::string_view attribute : {"DEFPRTY", "DEFPSIST", "CAPEXPRY"})
        if (const auto value = lineage.text(attribute); value != "ASPARENT") queue.set(attribute, value);
    return queue;
}

}  // namespace qm
