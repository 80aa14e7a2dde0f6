#pragma once

#include <string>

#include "libqm/objects/object.h"

namespace qm {

/// The shell line that alters an object, for use in a cure. `change` is MQSC, such as "PUT(ENABLED)".
std::string alter_line(std::string_view manager, const Object& object, std::string_view change);

}  // namespace qm
