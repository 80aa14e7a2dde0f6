#pragma once

#include "libqm/objects/object.h"

// What defining a subscription takes.

namespace qm {

class Transaction;

/// Throws Error if the user, the topic or the destination does not allow the subscription.
void check_subscribing(Transaction& tx, const Object& subscription, const Object* before);

/// Indexes a subscription that is being saved, and gives a managed one its queue. A new one gets the
/// retained publications.
void enrol_subscription(Transaction& tx, Object& subscription);

}  // namespace qm
