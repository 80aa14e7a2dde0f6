#pragma once

#include <vector>

#include "libqm/queues/message.h"
#include "storage/model/batch.h"

namespace qm {

/// What a `Chunk` holds. The public API does not show it.
struct Batches : std::vector<storage::Batch> {
    /// They were read from a topic's log, so each message has an offset.
    bool from_log = false;
};

}  // namespace qm
