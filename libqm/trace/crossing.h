#pragma once

#include "libqm/channels/neighbours.h"

namespace qm {

/// How a message would leave a transmission queue.
struct Crossing {
    std::string from;
    /// Its `channel` is empty if none serves the queue.
    Sender sender;
    /// Empty if the channel leads to no known manager.
    std::string peer;
    /// Not set if the peer is on another host.
    std::optional<Receiver> receiver;
    /// Why the message would wait.
    std::optional<Error> obstacle;
};

/// Makes the checks that the lane's channel would make. No transaction may be open.
Crossing examine_crossing(Neighbours& neighbours, Manager& manager, const Lane& lane);

}  // namespace qm
