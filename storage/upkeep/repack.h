#pragma once

#include "storage/sql/counters.h"
#include "storage/store.h"

// A block stays for as long as any of its messages does, so a few old messages can pin many removed bodies.
namespace qm::storage {

/// Whether removed bodies take so much room that a `repack` is worth reading every slice.
bool is_wasteful(const Counters& counters);

/// Call it at each commit, so that waste which has gone is no longer allowed for.
void note_less_waste(Counters& counters);

/// Empties the removed bodies of the blocks that are mostly waste. It finds them on a snapshot, and changes a
/// few at a time. It reports no failure: the space is then merely not freed yet.
void repack(Store& store);

}  // namespace qm::storage
