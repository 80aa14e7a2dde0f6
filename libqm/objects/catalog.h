#pragma once

#include <optional>
#include <vector>

#include "libqm/objects/object.h"

// A manager's definitions. Every change to one goes through `save_object` or `delete_object`.

namespace qm {

class Transaction;

/// The manager's own attributes.
Object manager_object(Transaction& tx);
std::optional<Object> find_object(Transaction& tx, ObjectClass object_class, std::string_view name);
/// Throws Error (2085; 2540 for a channel), with "did you mean" for a near miss.
Object require_object(Transaction& tx, ObjectClass object_class, std::string_view name);
/// The objects whose names start with `prefix`, in name order.
std::vector<Object> list_objects(Transaction& tx, ObjectClass object_class, std::string_view prefix = {});

/// Creates or replaces a definition, and stamps its times.
void save_object(Transaction& tx, Object object);
/// Deletes a definition, and a queue's messages with it. Throws Error (2042) if it is in use.
void delete_object(Transaction& tx, const Object& object);

/// Creates the manager object and the SYSTEM objects, and returns how many.
std::size_t create_default_objects(Transaction& tx);

}  // namespace qm
