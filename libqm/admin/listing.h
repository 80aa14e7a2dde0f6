#pragma once

#include <string>
#include <vector>

#include "libqm/manager/manager.h"
#include "libqm/objects/object.h"

namespace qm {

/// The names of a manager's objects of one class, sorted.
std::vector<std::string> object_names(Manager& manager, ObjectClass object_class);
/// The same for one type.
std::vector<std::string> object_names(Manager& manager, ObjectType type);

/// The queues that the first few thousand dead letters on each queue were bound for, as far as the user may
/// browse them.
std::vector<std::string> dead_letter_destinations(Manager& manager);

/// The topic strings that its topic objects and subscriptions name.
std::vector<std::string> defined_topic_strings(Manager& manager);

}  // namespace qm
