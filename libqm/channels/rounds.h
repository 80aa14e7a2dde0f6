#pragma once

#include <string>
#include <vector>

#include "libqm/manager/home.h"
#include "libqm/transport/report.h"

// Running the channels of a home. A channel that fails is no exception, as its messages are safe where they
// wait.

namespace qm {

/// Tries every stalled channel of the home at once.
ForwardReport retry_stalled_channels(const Home& home);

enum class Timers { respected, ignored };

/// One round of every channel of the named managers, and of those that their messages reach.
ForwardReport run_channels(const Home& home, const std::vector<std::string>& managers, Timers timers);

}  // namespace qm
