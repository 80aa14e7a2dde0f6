#pragma once

#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/manager.h"
#include "libqm/transport/report.h"

// There is no daemon: commands run the channels. None of these calls throws for a channel that fails, as its
// messages are safe where they wait.

namespace qm {

/// If the connection has left work for a channel, runs the channels that it went to and those beyond, hop
/// after hop through the managers of its home, until nothing moves. Call it after a put or a move.
ForwardReport forward(Manager& manager);

/// As `forward`, and then waits up to `patience` until the next managers have accepted all that the
/// connection put on transmission queues. Throws Error: try later if they have not, or the dead-letter reason
/// if any message was dead-lettered meanwhile.
ForwardReport forward_and_confirm(Manager& manager, Duration patience);

/// Takes in what has arrived for the manager, or waits for it on a due channel of its home.
/// Call it before reading a manager.
ForwardReport receive_pending(Manager& manager);

/// Runs the manager's channels, and tries every stalled channel of its home at once.
/// Call it after a change of definitions.
ForwardReport forward_after_change(Manager& manager);

/// Tries every stalled channel of the home at once.
ForwardReport retry_stalled_channels(const Home& home);

enum class Timers { respected, ignored };
/// One round of every channel of the named managers, and of those that their messages reach.
ForwardReport run_channels(const Home& home, const std::vector<std::string>& managers, Timers timers);

}  // namespace qm
