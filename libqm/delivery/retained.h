#pragma once

#include "libqm/manager/transaction.h"
#include "libqm/objects/object.h"
#include "libqm/objects/topic_string.h"

// Retained publications: one for each topic string, which new subscribers get.

namespace qm {

/// Makes the batch's last message the retained publication of its topic string.
void retain(Transaction& tx, const Batch& batch);
std::optional<Batch> retained_publication(Transaction& tx, std::string_view topic);
/// The topic strings that match and have one, in order. Those that have expired are discarded.
std::vector<std::string> retained_topics(Transaction& tx, const TopicFilter& filter);
void clear_retained(Transaction& tx, std::string_view topic);
/// Gives a new subscription those that it matches, and returns how many its destination took.
std::uint64_t send_retained(Transaction& tx, const Object& subscription, const TopicFilter& filter);

}  // namespace qm
