#pragma once

#include <map>
#include <string>
#include <string_view>

// Inserts such as +QMNAME+, which IBM MQ replaces in automatic configuration and in a service's commands.

namespace qm {

/// What +NAME+ stands for, by NAME in upper case.
using Inserts = std::map<std::string, std::string>;

/// Adds NAME=VALUE, replacing an earlier value. Throws Error (usage).
void add_insert(Inserts& inserts, std::string_view setting);
/// Replaces each known insert, in either case. What it brings in is not searched again.
std::string with_inserts(std::string_view text, const Inserts& inserts);

}  // namespace qm
