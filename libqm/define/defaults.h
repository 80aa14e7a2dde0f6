#pragma once

#include <vector>

#include "libqm/objects/object.h"

namespace qm {

/// The SYSTEM objects, as a new manager has them.
std::vector<Object> default_objects();

}  // namespace qm
