#pragma once

#include <optional>
#include <vector>

#include "libqm/rights/authority.h"

// The system's users and groups, by name or number. These use NSS, so a static command must not call them.

namespace qm {

/// The id of the user or group. Any number is one, whether or not it has a name.
std::optional<std::uint32_t> find_account(const Entity& entity);
/// The user's name, or else the number.
std::string user_name_of(std::uint32_t id);
/// Throws Error (usage) if there is no such group.
std::uint32_t require_group(const std::string& name);
/// All under which a record may name the account: its name and number, and those of a user's groups.
std::vector<Entity> identities_of(const Entity& entity);

}  // namespace qm
