#pragma once

#include <optional>
#include <vector>

#include "libqm/objects/object.h"
#include "libqm/objects/topic_string.h"
#include "storage/files/lock.h"

// Subscriptions: the SUB objects, and what is kept beside them to find and count their publications.

namespace qm {

class Transaction;

/// The queues that are made for subscriptions have names that start with this.
inline constexpr std::string_view managed_queue_prefix = "SYSTEM.MANAGED.";

struct SubscriptionState {
    static constexpr std::string_view record_kind = "sub-state";

    std::string name;
    /// TOPICOBJ's string and TOPICSTR, joined when the subscription was defined.
    TopicFilter filter;
    std::string managed_queue;
    /// The copies that its destination has taken.
    std::uint64_t received = 0;
    Time last_received;

    static void fields(auto& field) {
        field(1, &SubscriptionState::name);
        field(2, &SubscriptionState::filter);
        field(3, &SubscriptionState::managed_queue);
        field(4, &SubscriptionState::received);
        field(5, &SubscriptionState::last_received);
    }
};

/// The subscriptions that get a publication on `topic`, leaving out those whose wildcards start above
/// `highest_root`. It reads only those that are rooted in the topic's ancestry, and ends any that have
/// lapsed.
std::vector<Object> subscriptions_to(Transaction& tx, std::string_view topic, std::string_view highest_root);
/// Deletes the subscriptions that have expired, or whose process has gone.
void end_lapsed_subscriptions(Transaction& tx);
void count_received(Transaction& tx, std::string_view subscription, std::uint64_t count);

/// Keeps a non-durable subscription alive for as long as the result lives. Nothing: another holds it.
std::optional<storage::RangeLock> hold_subscription(Transaction& tx, const Object& subscription);

/// Stores the state, and the indexes by which publications find the subscription.
void index_subscription(Transaction& tx, const Object& subscription, const SubscriptionState& state);

/// Deletes a managed queue, unless it is in use, or is a durable subscription's and still holds messages.
void release_managed_queue(Transaction& tx, const std::string& name, bool durable);

/// Deletes the subscription, and releases its managed queue.
void end_subscription(Transaction& tx, const Object& subscription);

}  // namespace qm
