#pragma once

#include <cstdint>

#include "libqm/manager/home.h"

// The folders that a manager needs, for its owner alone or for a group too.

namespace qm {

/// Creates what a manager of this name needs outside its own folder.
void prepare_home(const Home& home, std::string_view manager);

/// Opens a manager's folder, which is still empty, to the group, and with it the home's spool and the way
/// there. The other managers' folders stay as they are. Throws Error if the user is not in the group, or the
/// home is shared with another: it has one spool, and so one group.
void share_manager(const Home& home, const std::filesystem::path& folder, std::uint32_t group);

/// Says so if a folder above the home keeps the group's members out.
std::optional<std::string> obstacle_to_members(const Home& home, std::uint32_t group);

}  // namespace qm
