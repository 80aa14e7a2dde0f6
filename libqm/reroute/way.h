#pragma once

#include "libqm/reroute/journey.h"
#include "libqm/reroute/loan.h"

namespace qm {

/// How a reroute gets messages to an address.
struct Way {
    /// What they are put to.
    Address entry;
    Journey journey;
    /// What must be borrowed for it, and how that changes.
    std::optional<Borrowable> objects;
    std::vector<Change> changes;
};

}  // namespace qm
