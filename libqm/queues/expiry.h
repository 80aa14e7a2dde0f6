#pragma once

#include <string>

#include "libqm/manager/manager.h"
#include "storage/model/batch.h"

// Discarding expired messages. Each lane counts them, and dead letters also leave an audit entry.

namespace qm {

class Transaction;

/// Discards the lane's messages that have expired and are not claimed.
void discard_expired(Transaction& tx, const storage::Lane& lane);

/// Records that these dead letters expired on the way to the manager.
void audit_expiry(Transaction& tx, const std::string& channel, const storage::Batch& batch);

/// As `discard_expired`, for the queues whose dead letters may have expired, for a command that is about to
/// tell of them. It opens a transaction only if there are any. Hold none.
void discard_expired_dead_letters(Manager& manager);

}  // namespace qm
