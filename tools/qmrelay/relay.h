#pragma once

#include "libqm/manager/home.h"
#include "tools/qmrelay/settings.h"

// A relay runs the home's channels too, so that what arrives is taken in and acknowledged with nothing else
// running. Both calls warn of trouble on standard error.

namespace qm::cli {

/// Fetches, runs the channels and sends, until nothing moves. Returns whether a channel is stalled, and
/// throws Error if the broker fails or holds files back.
bool relay_once(const Home& home, const RelaySettings& settings);

/// Relays until the process is interrupted, whatever becomes of the servers.
void relay_until_interrupted(const Home& home, const RelaySettings& settings);

}  // namespace qm::cli
