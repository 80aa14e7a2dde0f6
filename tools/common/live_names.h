#pragma once

#include <string>
#include <vector>

#include "tools/common/command.h"

namespace qm::cli {

/// The names of one kind that exist now: on `manager`, else on the default manager, else on any. What cannot
/// be read is left out, since a shell is waiting.
std::vector<std::string> live_names(Completion kind, std::string_view manager);

}  // namespace qm::cli
