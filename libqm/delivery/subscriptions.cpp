#include "libqm/delivery/subscriptions.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/base/text.h"
#include "libqm/delivery/copy.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/authority.h"
#include "libqm/state/roster.h"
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

bool has_lapsed(Transaction& tx, const Object& subscription) {
    if (!is_durable(subscription)) return hold_subscription(tx, subscription).has_value();
    const std::int64_t tenths = subscription.number("EXPIRY");
    return tenths >= 0 && subscription.created + std::chrono::milliseconds{100} * tenths <= tx.now();
}

/// Nothing if it has lapsed, in which case it is deleted.
std::optional<Object> living_subscription(Transaction& tx, std::string_view name) {
    Object subscription = require_object(tx, ObjectClass::subscription, name);
    if (!has_lapsed(tx, subscription)) return subscription;
    end_subscription(tx, subscription);
    return std::nullopt;
}

}  // namespace

std::vector<Object> subscriptions_to(Transaction& tx, std::string_view topic, std::string_view highest_root) {
    std::vector<Object> found;
    for (const std::string_view root : ancestry_of(topic)) {
        if (root.size() < highest_root.size()) break;
        for (const storage::Record& record : tx.store().records(by_root_kind, root_key(root))) {
            if (!storage::decode<TopicFilter>(record.value).matches(topic)) continue;
            if (auto subscription = living_subscription(tx, record.name.substr(root.size() + 1));
                subscription && !subscription->is("REQONLY", "YES"))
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

void index_subscription(Transaction& tx, const Object& subscription, const SubscriptionState& state) {
    if (const auto before = tx.find<SubscriptionState>(subscription.name))
        tx.store().erase_record(by_root_kind, root_key(before->filter.root(), subscription.name));
    tx.save(subscription.name, state);
    tx.store().put_record(by_root_kind, root_key(state.filter.root(), subscription.name),
                          storage::encode(state.filter));
    if (!is_durable(subscription) || subscription.number("EXPIRY") >= 0)
        tx.store().put_record(mortal_kind, subscription.name, "");
}

void release_managed_queue(Transaction& tx, const std::string& name, bool durable) {
    const auto queue = find_object(tx, ObjectClass::queue, name);
    if (!queue || queue->type != ObjectType::local_queue || queue_in_use(tx, name)) return;
    if (durable && queue_depth(tx, name) > 0) return;
    forget_queue(tx, name);
    note_definition_change(tx, *queue);
    erase_object(tx, *queue);
    for (const AuthorityRecord& record : list_authorities(tx, "QUEUE", name)) erase_authority(tx, record);
}

void end_subscription(Transaction& tx, const Object& subscription) {
    if (const auto state = tx.find<SubscriptionState>(subscription.name)) {
        release_managed_queue(tx, state->managed_queue, is_durable(subscription));
        tx.store().erase_record(by_root_kind, root_key(state->filter.root(), subscription.name));
    }
    tx.store().erase_record(mortal_kind, subscription.name);
    tx.erase<SubscriptionState>(subscription.name);
    erase_object(tx, subscription);
}

}  // namespace qm
