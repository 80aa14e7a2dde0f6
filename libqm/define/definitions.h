#pragma once

#include "libqm/objects/catalog.h"

// Every change to a definition goes through these, which see to all that follows from it.

namespace qm {

/// Creates or replaces a definition, and stamps its times.
void save_object(Transaction& tx, Object object);

/// Deletes a definition, and a queue's messages with it. Throws Error (2042) if it is in use.
void delete_object(Transaction& tx, const Object& object);

}  // namespace qm
