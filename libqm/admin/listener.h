#pragma once

#include <cstdint>
#include <functional>

#include "libqm/manager/manager.h"
#include "libqm/transport/report.h"

// The processes that run all of a manager's channels. Each needs `ctrl` on the manager, and goes on while
// `after_round` returns true.

namespace qm {

using AfterRound = std::function<bool(const ForwardReport&)>;

/// Makes the port find the manager meanwhile. Returns once the listener is ended or the manager is deleted.
/// Throws Error (2042) if the manager has such a process on the port already.
void listen(Manager& manager, std::int64_t port, const AfterRound& after_round);
/// Ends those processes, stops the listener objects, and returns how many there were of both.
std::size_t end_listeners(Manager& manager, bool wait);

/// Returns once the manager has ended.
void initiate_channels(Manager& manager, const AfterRound& after_round);

}  // namespace qm
