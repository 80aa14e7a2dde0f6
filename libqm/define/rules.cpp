#include "libqm/define/rules.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/define/subscribing.h"
#include "libqm/delivery/copy.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"

namespace qm {
namespace {

void insist(bool condition, const char* rule, std::string cure = {}) {
    if (!condition) throw Error(Exit::refused, rule, std::move(cure));
}

bool is_given(const Object& object, std::string_view attribute) {
    return find_attribute(object.type, attribute) != nullptr && !object.is(attribute, "");
}

void check_local_queue(Transaction& tx, const Object& queue, const Object* before) {
    const bool transmits = queue.is("USAGE", "XMITQ");
    insist(!transmits || !(is_given(queue, "CLUSTER") || is_given(queue, "CLUSNL")),
           "a transmission queue cannot be shared in a cluster");
    insist(!transmits || !is_given(queue, "STREAMQ"), "a transmission queue cannot have a STREAMQ");
    insist(!queue.is("STREAMQ", queue.name), "a queue cannot be its own STREAMQ");
    if (before != nullptr && !before->is("USAGE", queue.text("USAGE")) && queue_in_use(tx, queue.name))
        throw Error(
            Reason::object_in_use,
            fmt::format(
                "the USAGE of queue {} cannot change while a consumer or a channel holds its messages",
                queue.name));
}

void check_topic(Transaction& tx, const Object& topic, const Object* before) {
    const std::string_view string = topic.text("TOPICSTR");
    if (before != nullptr)
        return insist(before->is("TOPICSTR", string), "the TOPICSTR of a topic cannot be changed",
                      "Delete the topic, and define it again.");
    if (string.empty())
        return insist(topic.name.starts_with("SYSTEM."), "a topic needs a TOPICSTR that is not blank");
    if (const auto other = topic_named_by(tx, string); other && *other != topic.name)
        throw Error(Reason::object_already_exists,
                    fmt::format("topic {} has the topic string '{}' already", *other, printable(string)),
                    "Alter that topic, or delete it first.");
}

void check_subscription(Transaction& tx, const Object& subscription, const Object* before) {
    selector_of(subscription);
    if (subscription.name == "SYSTEM.DEFAULT.SUB") return;
    insist(is_given(subscription, "TOPICSTR") || is_given(subscription, "TOPICOBJ"),
           "a subscription needs a TOPICSTR or a TOPICOBJ");
    insist(is_given(subscription, "DEST") || subscription.is("DESTCLAS", "MANAGED"),
           "a subscription needs a DEST, or DESTCLAS(MANAGED)");
    check_subscribing(tx, subscription, before);
}

}  // namespace

void check_definition(Transaction& tx, const Object& object, const Object* before) {
    insist(!(is_given(object, "CLUSTER") && is_given(object, "CLUSNL")),
           "CLUSTER and CLUSNL cannot both be set", "Clear one of them with ' '.");
    insist(!(is_given(object, "REPOS") && is_given(object, "REPOSNL")),
           "REPOS and REPOSNL cannot both be set", "Clear one of them with ' '.");
    if (object.type == ObjectType::local_queue) check_local_queue(tx, object, before);
    if (object.type == ObjectType::topic) check_topic(tx, object, before);
    if (object.type == ObjectType::subscription) check_subscription(tx, object, before);
}

}  // namespace qm
