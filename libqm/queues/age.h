#pragma once

#include <cstdint>
#include <string_view>

#include "storage/model/time.h"

namespace qm {

class Transaction;

/// The earliest put time on a local queue, among the first `max_batches` of each priority. Only a message
/// that was moved there can be older than one ahead of it. Not set if the queue is empty.
Time oldest_put_time(Transaction& tx, std::string_view queue, std::uint64_t max_batches = UINT64_MAX);

/// When a message was last put on a queue, and last taken from it. Not set: never.
struct QueueActivity {
    Time last_put;
    Time last_get;
};
QueueActivity queue_activity(Transaction& tx, std::string_view queue);

}  // namespace qm
