#pragma once

#include "libqm/manager/manager.h"

namespace qm::cli {

/// Prints the manager's channels, what is wrong with them, and the spool files that it has set aside.
/// Returns whether any channel is stalled.
bool show_channel_status(Manager& manager, bool json);

}  // namespace qm::cli
