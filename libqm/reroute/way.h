#pragma once

#include "libqm/jobs/borrowed_route.h"
#include "libqm/predict/prediction.h"

namespace qm {

/// How a reroute gets messages to an address.
struct Way {
    /// What they are put to.
    Address entry;
    RoutePrediction prediction;
    /// What must be borrowed for it, and how that changes.
    std::optional<Borrowable> objects;
    std::vector<Change> changes;
};

}  // namespace qm
