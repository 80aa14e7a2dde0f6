#pragma once

#include "libqm/transport/neighbours.h"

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
    /// Whether the peer is a manager of this home that can be read.
    bool reaches_home = false;
    /// Why it cannot be, if it is of this home.
    std::optional<Error> unreadable;
    /// Why the message would wait.
    std::optional<Error> obstacle;

    /// The lower MAXMSGL of the two ends, as far as they are known.
    [[nodiscard]] std::size_t max_length() const {
        return std::min(sender.max_length, receiver ? receiver->max_length : SIZE_MAX);
    }
    [[nodiscard]] bool ends_in_cluster() const { return receiver && receiver->clustered; }
};

/// Makes the checks that the lane's channel would make. `neighbours` must not use the connection that `tx` is
/// on. Only with `even_if_idle` does it look for the peer of a channel that does not run.
Crossing examine_crossing(Neighbours& neighbours, Transaction& tx, const Lane& lane,
                          bool even_if_idle = false);

}  // namespace qm
