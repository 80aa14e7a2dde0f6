#pragma once

#include "libqm/manager/manager.h"
#include "storage/lane.h"
#include "storage/upkeep/upkeep.h"

namespace qm {

using storage::Compaction;
using storage::Inspection;

class Transaction;

/// A lane of messages in flight that does not hold as many as its channel has numbered.
struct Miscount {
    storage::Lane lane;
    std::uint64_t held = 0;
    std::uint64_t numbered = 0;
};
std::vector<Miscount> miscounts_in_flight(Transaction& tx);

/// Checks the store, and that definitions, keys and channels agree with it. It changes nothing, and reports
/// damage rather than throwing. For the owner alone.
Inspection verify_manager(Manager& manager);

/// Discards what has expired or was left by a dead atomic put, and then rewrites the store without any
/// removed body. For the owner alone.
Compaction compact_manager(Manager& manager);

}  // namespace qm
