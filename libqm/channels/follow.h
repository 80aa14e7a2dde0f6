#pragma once

#include <functional>

#include "libqm/channels/rounds.h"
#include "libqm/manager/manager.h"

// Running channels for as long as a process stays.

namespace qm {

/// Runs a round whenever a store or a spool folder changes, and at least once a second, until `after_round`
/// returns false. No managers means all those of the home, present and future.
void follow_channels(const Home& home, const std::vector<std::string>& managers,
                     const std::function<bool(const ForwardReport&)>& after_round);

/// Starts a sender and follows it until it is stopped, has been idle for its DISCINT, or `cancelled` says so.
/// Throws the Error with which it stalls. The channel stays started, so that no message is left behind.
void attend_channel(Manager& manager, std::string_view channel, const std::function<bool()>& cancelled);

}  // namespace qm
