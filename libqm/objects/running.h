#pragma once

#include <optional>

#include "libqm/objects/object.h"

// Whether a listener or a service counts as running. No socket is opened and no program is run: the state is
// kept so that START, STOP and the status displays answer as scripts expect.

namespace qm {

class Transaction;

/// Nothing if it is not running.
std::optional<Time> running_since(Transaction& tx, const Object& object);
/// Lasts until the manager is next started. Nothing stops it.
void set_running(Transaction& tx, const Object& object, std::optional<Time> since);
void forget_running(Transaction& tx, const Object& object);

}  // namespace qm
