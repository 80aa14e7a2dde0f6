#pragma once

#include "libqm/objects/object.h"

// A local queue as a whole.

namespace qm {

class Transaction;
namespace storage {
struct Lane;
struct LaneState;
}  // namespace storage

/// The lanes whose messages may be taken.
std::vector<storage::Lane> free_lanes(Transaction& tx, std::string_view queue);
/// Those, after the lanes of messages in flight: what a browse shows.
std::vector<storage::Lane> visible_lanes(Transaction& tx, std::string_view queue);

/// Whether it is a free lane that has had a message with a dead-letter header since it was last empty.
bool may_hold_dead_letters(const storage::LaneState& state);
std::vector<storage::Lane> lanes_with_dead_letters(Transaction& tx, std::string_view queue);

/// How many messages have ever been discarded from the queue as expired.
std::uint64_t expired_from(Transaction& tx, std::string_view queue);
/// CURDEPTH: the messages on the queue, with those in flight, after discarding any that have expired.
std::uint64_t queue_depth(Transaction& tx, std::string_view queue);
/// The same, but once it is down to `wanted` it may leave expired messages, and count them.
std::uint64_t depth_after_making_room(Transaction& tx, std::string_view queue, std::uint64_t wanted);

/// Whether a consumer or a channel holds some of its messages.
bool queue_in_use(Transaction& tx, std::string_view queue);
/// CLEAR QLOCAL: returns how many messages went. Throws Error (2042) if the queue is in use.
std::uint64_t clear_queue(Transaction& tx, std::string_view queue);
/// For `delete_object`: as `clear_queue`, and forgets all else that the store holds for the queue.
void forget_queue(Transaction& tx, std::string_view queue);

/// Where its archived dead letters are kept, outside its depth.
storage::Lane archive_of(std::string queue);

}  // namespace qm
