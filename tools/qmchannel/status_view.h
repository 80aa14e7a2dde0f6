#pragma once

#include "tools/common/manager_option.h"

namespace qm::cli {

/// Prints the channels, what is wrong with them, the interrupted jobs, and the spool files that have been set
/// aside. Returns the exit status.
int show_channel_status(const ManagerOption& chosen, bool json);

}  // namespace qm::cli
