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
    /// Why the message would wait.
    std::optional<Error> obstacle;

    /// The lower MAXMSGL of the two ends, as far as they are known.
    [[nodiscard]] std::size_t max_length() const {
        return std::min(sender.max_length, receiver ? receiver->max_length : SIZE_MAX);
    }
    [[nodiscard]] bool ends_in_cluster() const { return receiver && receiver->clustered; }
};

/// A crossing as far as its own manager can tell.
struct NearEnd {
    Crossing crossing;
    /// Whether to look at the other end. It is set if a sender would take the message.
    bool looks_across = false;
    std::string last_peer;
    /// Trouble that no check shows: what is ahead in the line is stuck.
    std::optional<Error> hold_up;
};
/// The two halves of `examine_crossing`, for definitions that hold only within one transaction.
NearEnd examine_near_end(Transaction& tx, const Lane& lane);
Crossing examine_far_end(Neighbours& neighbours, Manager& manager, NearEnd near_end);

/// Makes the checks that the lane's channel would make. No transaction may be open.
Crossing examine_crossing(Neighbours& neighbours, Manager& manager, const Lane& lane);

}  // namespace qm
