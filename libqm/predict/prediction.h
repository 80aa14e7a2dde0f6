#pragma once

#include <functional>

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

// What would become of messages put to an address, as far as this host can tell.

namespace qm {

class Manager;
class Neighbours;
class Transaction;

struct Waypoint {
    std::string manager;
    /// "remote queue RQ -> Q@QM2"
    std::string text;
};

struct RoutePrediction {
    std::vector<Waypoint> waypoints;
    /// Where it ends, or the last address that is known.
    Address destination;
    /// Why the messages cannot arrive.
    std::optional<Error> failure;
    /// Why they would wait on a transmission queue on the way.
    std::optional<Error> stall;
    /// Why the rest of the way could not be checked. Empty if it all was.
    std::string unverified;

    /// The first definition on the way, and the queue of this manager that would hold the messages.
    std::string first_queue;
    std::string landing;
    /// The address on another manager that this one's definitions lead to, whether or not a route is there.
    std::optional<Address> remote;
    /// The manager that a working channel from here would give them to.
    std::string next_manager;

    /// How many more the last queue takes, if that is known, and the refusal after them.
    std::optional<std::uint64_t> room;
    std::optional<Error> full;
    /// The longest body that goes all the way, and the refusal for a longer one.
    std::size_t max_length = SIZE_MAX;
    std::optional<Error> too_long;
    /// It ends on a transmission queue that it names as a plain queue, so nothing gives the messages a
    /// header.
    bool needs_header = false;
};

/// Follows an address from manager to manager. `prepare` runs first, in the transaction that resolves it
/// here, which is never committed. An Error that it throws is the journey's failure. No transaction may be
/// open.
RoutePrediction predict(Neighbours& neighbours, Manager& manager, const Address& address,
                        const std::function<void(Transaction&)>& prepare = {});

}  // namespace qm
