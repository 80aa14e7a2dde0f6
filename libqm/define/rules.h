#pragma once

#include "libqm/objects/object.h"

namespace qm {

class Transaction;

/// Throws Error if the attributes of a definition contradict each other, or if it cannot take the place of
/// `before`, which is null for a new object. It changes nothing.
void check_definition(Transaction& tx, const Object& object, const Object* before);

}  // namespace qm
