#pragma once

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

// The route to an address in outline, as far as this host can tell.

namespace qm {

class Predictor;

struct Waypoint {
    std::string manager;
    /// "remote queue RQ -> Q@QM2"
    std::string text;
};

struct RoutePrediction {
    std::vector<Waypoint> waypoints;
    /// Where it ends, or the last address that is known.
    Address destination;
    /// Why no message can arrive, however short it is and however much room there is.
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

    /// It ends on a transmission queue that it names as a plain queue, so nothing gives the messages a
    /// header.
    bool needs_header = false;
};

/// Follows an address from manager to manager. It uses up no room in the predictor, whose purpose must be a
/// plan.
RoutePrediction predict_route(Predictor& predictor, const Address& address);

}  // namespace qm
