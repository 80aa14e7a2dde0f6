#pragma once

#include "libqm/objects/object.h"

// A local queue as a whole.

namespace qm {

class Transaction;
namespace storage {
struct Lane;
}

/// The lanes whose messages may be taken.
std::vector<storage::Lane> free_lanes(Transaction& tx, std::string_view queue);
/// Those, after the lanes of messages in flight: what a browse shows.
std::vector<storage::Lane> visible_lanes(Transaction& tx, std::string_view queue);

/// CURDEPTH: the messages on the queue, with those in flight, after discarding any that have expired.
std::uint64_t queue_depth(Transaction& tx, std::string_view queue);
/// Whether a consumer or a channel holds some of its messages.
bool queue_in_use(Transaction& tx, std::string_view queue);
/// CLEAR QLOCAL: returns how many messages went. Throws Error (2042) if the queue is in use.
std::uint64_t clear_queue(Transaction& tx, std::string_view queue);
/// For `delete_object`: as `clear_queue`, and forgets all else that the store holds for the queue.
void forget_queue(Transaction& tx, std::string_view queue);

/// Where its archived dead letters are kept, outside its depth.
storage::Lane archive_of(std::string queue);

}  // namespace qm
