#pragma once

#include <string>

#include "libqm/manager/manager.h"
#include "storage/transaction.h"

// Discarding expired messages. Each lane counts them, and dead letters also leave an audit entry.

namespace qm {

class Transaction;

/// Discards the lane's messages that have expired and are not claimed.
/// Returns false if `effort` has left some.
bool discard_expired(Transaction& tx, const storage::Lane& lane, storage::Effort effort = {});

/// Records that these dead letters expired on the way to the manager.
void audit_expiry(Transaction& tx, const std::string& channel, const storage::Batch& batch);

/// For a command that is about to tell of all the queues. It discards, in short steps, the dead letters that
/// have expired, and other messages where they are so many that every snapshot would be slow to count them
/// out. It opens a transaction only if there are any. Hold none.
void catch_up_with_expiry(Manager& manager);

}  // namespace qm
