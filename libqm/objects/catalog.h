#pragma once

#include <map>
#include <optional>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/objects/object.h"

// A manager's definitions. To change one, see libqm/define/definitions.h.

namespace qm {

class Transaction;

/// The manager's own attributes.
Object manager_object(Transaction& tx);
std::optional<Object> find_object(Transaction& tx, ObjectClass object_class, std::string_view name);
/// Throws Error (2085; 2540 for a channel), with "did you mean" for a near miss.
Object require_object(Transaction& tx, ObjectClass object_class, std::string_view name);
/// That Error.
Error missing_object(Transaction& tx, ObjectClass object_class, std::string_view name);
/// Its two halves. `near_miss` reads every name of the class, and may return nothing.
Error unknown_object(Transaction& tx, ObjectClass object_class, std::string_view name, std::string cure);
std::string near_miss(Transaction& tx, ObjectClass object_class, std::string_view name);
/// The objects whose names start with `prefix`, in name order.
std::vector<Object> list_objects(Transaction& tx, ObjectClass object_class, std::string_view prefix = {});

/// For work that a damaged definition must not hold up.
struct ReadableObjects {
    std::vector<Object> sound;
    /// What is wrong with each of the others, by name.
    std::map<std::string, std::string> damaged;
};
ReadableObjects readable_objects(Transaction& tx, ObjectClass object_class);
/// Whether the object exists, and its definition cannot be read. It can still be replaced or erased.
bool is_damaged(Transaction& tx, ObjectClass object_class, std::string_view name);

/// What a new object of the type starts from: its SYSTEM object, or else the attribute table's defaults.
Object pattern_of(Transaction& tx, ObjectType type);
/// The channels whose XMITQ is `queue`, in name order.
std::vector<Object> channels_of_queue(Transaction& tx, std::string_view queue);
/// The name of the topic that has exactly this topic string, which is not empty.
std::optional<std::string> topic_named_by(Transaction& tx, std::string_view topic_string);

/// These keep the records and their indexes, and do nothing else.
void store_object(Transaction& tx, const Object& object);
void erase_object(Transaction& tx, const Object& object);

/// Makes the indexes of topics and channels agree with their definitions again, after some have been lost.
void reindex_objects(Transaction& tx);

}  // namespace qm
