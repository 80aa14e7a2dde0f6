#pragma once

#include <set>
#include <string>

#include "libqm/transport/intake.h"

// Requester channels. A call and its answer are packets, so they work across hosts too, and either may be
// lost: the call is repeated until it is accepted. The caller holds the manager's forwarding turn.

namespace qm {

/// Sends the manager's calls that are due, or all open ones if `retry_now`. Returns the managers called.
std::set<std::string> place_calls(Neighbours& neighbours, Manager& manager, Keyring& keys, bool retry_now);

/// Notes an answer, or starts the channel that a call asks for and answers it.
void take_call(Manager& manager, Keyring& keys, const Intake::CallPacket& packet);

}  // namespace qm
