#pragma once

#include <vector>

#include "libqm/messages/backout.h"
#include "storage/files/register.h"

// Which messages workers have in hand, so that a worker's death counts as a backout. A note is kept outside
// the store and is not synced, so it costs a worker no commit.

namespace qm {

class Manager;

/// Notes that this process works on the batch's first message, or on the whole group that it starts. Call it
/// after the message is claimed, and destroy `notes` before the claim.
void note_in_hand(Manager& manager, storage::Register::Entry& notes, const storage::Batch& claimed,
                  bool whole_group, AtThreshold at_threshold = AtThreshold::moves);
/// Whether a dead worker's note names the batch's first message. It reads no store.
bool is_noted_in_hand(Manager& manager, const storage::Batch& message);

/// Backs out the queue's messages that are noted as in hand and that nobody claims any more.
std::vector<BackedOut> back_out_abandoned(Transaction& tx, std::string_view queue);

/// Whether that would back out any.
bool has_abandoned(Transaction& tx, std::string_view queue);

}  // namespace qm
