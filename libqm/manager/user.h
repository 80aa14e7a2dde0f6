#pragma once

#include <string>
#include <vector>

#include "libqm/manager/identity.h"
#include "libqm/manager/manager.h"

namespace qm {

/// The name of the user who runs this process, or its number if it has no name.
std::string current_user_name();
/// The same, and without a look-up if the user is the manager's owner.
std::string current_user_name(const Identity& identity);
/// The groups of this process, each by its name and again by its number.
const std::vector<std::string>& current_groups();

/// Whether the user is root, or owns the manager's folder.
bool holds_every_right(const Manager& manager);

}  // namespace qm
