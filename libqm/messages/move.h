#pragma once

#include <functional>
#include <string>

#include "libqm/delivery/move.h"
#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"

namespace qm {

struct MoveRequest {
    std::string queue;
    Selection selection;
    Address destination;
    /// Changes the headers of the messages as they move.
    std::function<void(Descriptor&)> rewrite;
    /// Leaves the originals.
    bool copy = false;
    Pace pace;
};

/// Moves the selected messages that are on the queue now, in order, with their ids, in bounded transactions.
/// It ends at the first that is refused. Throws Error if either name leads
/// nowhere.
MoveTally move_messages(Manager& manager, MoveRequest request);

}  // namespace qm
