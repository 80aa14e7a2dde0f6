#pragma once

#include <vector>

#include "libqm/objects/object.h"

namespace qm {

class Transaction;

/// The SYSTEM objects, as a new manager has them.
std::vector<Object> default_objects();

void create_manager_object(Transaction& tx);
/// Creates the manager object and the SYSTEM objects, and returns how many.
std::size_t create_default_objects(Transaction& tx);

/// Gives the SYSTEM objects their first definitions again, and returns how many it did. A queue keeps its
/// messages, and a name that an object of another type has taken stays as it is.
std::size_t reset_default_objects(Transaction& tx);

}  // namespace qm
