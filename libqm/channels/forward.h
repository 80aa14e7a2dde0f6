#pragma once

#include <string>
#include <vector>

#include "libqm/manager/manager.h"

namespace qm {

/// Runs the manager's channels, and those beyond them in its home, until nothing moves. Puts and gets do so
/// themselves, so this is for a program that has neither to make. Returns the manager's warnings.
std::vector<std::string> forward(Manager& manager);

}  // namespace qm
