#include "libqm/delivery/subscriptions.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/base/text.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/delivery/copy.h"
#include "libqm/delivery/retained.h"
#include "libqm/manager/transaction.h"
#include "libqm/manager/user.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/queues/queue.h"
#include "libqm/routing/lineage.h"
#include "libqm/routing/resolve.h"
#include "storage/store.h"

namespace qm {
namespace {

/// The index from roots to subscriptions. A record's name is the root, a newline and the subscription's name.
constexpr std::string_view by_root_kind = "sub-root";
/// The names of the subscriptions that can lapse.
constexpr std::string_view mortal_kind = "sub-mortal";

std::string root_key(std::string_view root, std::string_view subscription = {}) {
    return fmt::format("{}\n{}", root, subscription);
}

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

void release_managed_queue(Transaction& tx, const std::string& name, bool durable) {
    const auto queue = find_object(tx, ObjectClass::queue, name);
    if (!queue || queue->type != ObjectType::local_queue || queue_in_use(tx, name)) return;
    if (durable && queue_depth(tx, name) > 0) return;
    delete_object(tx, *queue);
    for (const AuthorityRecord& record : list_authorities(tx, "QUEUE", name)) erase_authority(tx, record);
}

bool has_lapsed(Transaction& tx, const Object& subscription) {
    if (!is_durable(subscription)) return hold_subscription(tx, subscription).has_value();
    const std::int64_t tenths = subscription.number("EXPIRY");
    return tenths >= 0 && subscription.created + std::chrono::milliseconds{100} * tenths <= tx.now();
}

/// Nothing if it has lapsed, in which case it is deleted.
std::optional<Object> living_subscription(Transaction& tx, std::string_view name) {
    Object subscription = require_object(tx, ObjectClass::subscription, name);
    if (!has_lapsed(tx, subscription)) return subscription;
    delete_object(tx, subscription);
    return std::nullopt;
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

std::vector<Object> subscriptions_to(Transaction& tx, std::string_view topic, std::string_view highest_root) {
    std::vector<Object> found;
    for (const std::string_view root : ancestry_of(topic)) {
        if (root.size() < highest_root.size()) break;
        for (const storage::Record& record : tx.store().records(by_root_kind, root_key(root))) {
            if (!storage::decode<TopicFilter>(record.value).matches(topic)) continue;
            if (auto subscription = living_subscription(tx, record.name.substr(root.size() + 1)))
                found.push_back(std::move(*subscription));
        }
    }
    return found;
}

void end_lapsed_subscriptions(Transaction& tx) {
    for (const storage::Record& record : tx.store().records(mortal_kind))
        living_subscription(tx, record.name);
}

void count_received(Transaction& tx, std::string_view subscription, std::uint64_t count) {
    auto state = tx.find<SubscriptionState>(subscription);
    if (!state || count == 0) return;
    state->received += count;
    state->last_received = tx.now();
    tx.save(subscription, *state);
}

/// The byte that is locked is the counter in the SUBID, which no other subscription of the store has.
std::optional<storage::RangeLock> hold_subscription(Transaction& tx, const Object& subscription) {
    return storage::RangeLock::try_byte(
        tx.manager().store().folder() / "subscribers",
        static_cast<std::int64_t>(parse_id(subscription.text("SUBID")).counter()));
}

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
    if (is_pattern(subscription)) return;
    const auto before = tx.find<SubscriptionState>(subscription.name);
    if (before) tx.store().erase_record(by_root_kind, root_key(before->filter.root(), subscription.name));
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

    tx.save(subscription.name, state);
    tx.store().put_record(by_root_kind, root_key(state.filter.root(), subscription.name),
                          storage::encode(state.filter));
    if (!durable || subscription.number("EXPIRY") >= 0)
        tx.store().put_record(mortal_kind, subscription.name, "");
    if (!before) count_received(tx, subscription.name, send_retained(tx, subscription, state.filter));
}

void forget_subscription(Transaction& tx, const Object& subscription) {
    const auto state = tx.find<SubscriptionState>(subscription.name);
    if (!state) return;
    release_managed_queue(tx, state->managed_queue, is_durable(subscription));
    tx.store().erase_record(by_root_kind, root_key(state->filter.root(), subscription.name));
    tx.store().erase_record(mortal_kind, subscription.name);
    tx.erase<SubscriptionState>(subscription.name);
}

}  // namespace qm
