#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libqm/manager/manager.h"

namespace qm::pcf {

inline constexpr std::string_view command_queue = "SYSTEM.ADMIN.COMMAND.QUEUE";

/// Runs one PCF command with the rights of the manager's user, and returns the bodies of its replies, in this
/// machine's byte order and in UTF-8. Any bytes get a reply, and the cause of a refusal also becomes a
/// warning of the manager. There is none only while the command server is stopped.
///
/// Hold no transaction. Throws Error if the manager cannot be used.
std::vector<std::string> answer(Manager& manager, std::string_view request);

}  // namespace qm::pcf
