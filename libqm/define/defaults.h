#pragma once

#include <vector>

#include "libqm/objects/object.h"

namespace qm {

class Transaction;

/// The SYSTEM objects, as a new manager has them.
std::vector<Object> default_objects();

/// Creates the manager object and the SYSTEM objects, and returns how many.
std::size_t create_default_objects(Transaction& tx);

}  // namespace qm
