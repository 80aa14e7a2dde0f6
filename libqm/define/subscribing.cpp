#include "libqm/define/subscribing.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/define/dynamic_queue.h"
#include "libqm/delivery/copy.h"
#include "libqm/delivery/retained.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/routing/lineage.h"

namespace qm {
namespace {

bool is_pattern(const Object& subscription) {
    return subscription.name == "SYSTEM.DEFAULT.SUB";
}

TopicFilter filter_of(Transaction& tx, const Object& subscription) {
    std::string text;
    if (!subscription.is("TOPICOBJ", ""))
        text = require_object(tx, ObjectClass::topic, subscription.text("TOPICOBJ")).text("TOPICSTR");
    if (!text.empty() && !subscription.is("TOPICSTR", "")) text += '/';
    return {text.append(subscription.text("TOPICSTR")), subscription.is("WSCHEMA", "CHAR")};
}

Object managed_model(Transaction& tx, const Lineage& lineage, bool durable) {
    const char* attribute = durable ? "MDURMDL" : "MNDURMDL";
    auto model = find_object(tx, ObjectClass::queue, lineage.text(attribute));
    if (model && model->type == ObjectType::model_queue) return std::move(*model);
    throw Error{Reason::unknown_object_name,
                fmt::format("the {} of topic {} is '{}', and {} has no such model queue", attribute,
                            lineage.giver(attribute).name, lineage.text(attribute), tx.manager_name()),
                "Define it with DEFINE QMODEL, or alter the topic."};
}

/// Whoever may subscribe may read the queue that is made for it.
std::string make_managed_queue(Transaction& tx, const TopicFilter& filter, bool durable) {
    std::string name =
        create_dynamic_queue(tx, managed_model(tx, Lineage{tx, filter.root()}, durable),
                             fmt::format("{}{}.*", managed_queue_prefix, durable ? "DURABLE" : "NDURABLE"));
    if (!holds_every_right(tx.manager()))
        save_authority(tx, {"QUEUE",
                            name,
                            {Entity::Kind::principal, current_user_name()},
                            authorities(Authority::browse, Authority::get, Authority::inq)});
    return name;
}

void check_topic_allows(Transaction& tx, const Lineage& lineage, const Object& subscription) {
    const auto refuse = [&](Reason reason, std::string_view which, const char* attribute,
                            const char* change) {
        const Object& topic = lineage.giver(attribute);
        throw Error{reason, fmt::format("topic {} on {} allows no {}", topic.name, tx.manager_name(), which),
                    alter_line(tx.manager_name(), topic, change)};
    };
    constexpr Reason durability_not_allowed{2436};
    if (lineage.text("SUB") == "DISABLED")
        refuse(Reason::sub_inhibited, "subscriptions", "SUB", "SUB(ENABLED)");
    if (is_durable(subscription) && lineage.text("DURSUB") == "NO")
        refuse(durability_not_allowed, "durable subscriptions", "DURSUB", "DURSUB(YES)");
}

/// A route to another manager may be defined later, so only this manager's own names must exist.
void check_destination(Transaction& tx, const Address& destination) {
    require_rights(tx, {authority_to_put(tx, destination)});
    const Route route = resolve(tx, destination);
    if (route.publishes()) throw not_a_queue(destination, "a subscription's destination");
    if (route.failure && route.failure->reason() == Reason::unknown_object_name) throw Error{*route.failure};
}

}  // namespace

void check_subscribing(Transaction& tx, const Object& subscription, const Object* before) {
    if (is_pattern(subscription)) return;
    const TopicFilter filter = filter_of(tx, subscription);
    check_topic_string(filter.text);
    const Lineage lineage{tx, filter.root()};
    require_rights(tx, {lineage.need(tx, Authority::sub)});
    if (before == nullptr || !before->is("TOPICSTR", subscription.text("TOPICSTR")) ||
        !before->is("TOPICOBJ", subscription.text("TOPICOBJ")))
        check_topic_allows(tx, lineage, subscription);
    if (subscription.is("DESTCLAS", "MANAGED")) {
        managed_model(tx, lineage, is_durable(subscription));
    } else {
        check_destination(tx, destination_of(subscription));
    }
}

void enrol_subscription(Transaction& tx, Object& subscription) {
    subscription.set("SELTYPE", selector_of(subscription) ? "STANDARD" : "NONE");
    if (is_pattern(subscription)) return;
    const auto before = tx.find<SubscriptionState>(subscription.name);

    SubscriptionState state = before.value_or(SubscriptionState{subscription.name});
    state.filter = filter_of(tx, subscription);

    const bool durable = is_durable(subscription);
    if (subscription.is("DESTCLAS", "MANAGED")) {
        if (!find_object(tx, ObjectClass::queue, state.managed_queue))
            state.managed_queue = make_managed_queue(tx, state.filter, durable);
        subscription.set("DEST", state.managed_queue);
        subscription.set("DESTQMGR", tx.manager_name());
    } else if (!subscription.is("DEST", state.managed_queue)) {
        release_managed_queue(tx, std::exchange(state.managed_queue, {}), durable);
    }

    index_subscription(tx, subscription, state);
    if (!before) count_received(tx, subscription.name, send_retained(tx, subscription, state.filter));
}

}  // namespace qm
