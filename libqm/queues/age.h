#pragma once

#include <string_view>

#include "storage/model/time.h"

namespace qm {

class Transaction;

/// The earliest put time on a local queue. Not set if it is empty. It reads only the front of each priority,
/// unless an older message may have been moved in behind that.
Time oldest_put_time(Transaction& tx, std::string_view queue);

/// When a message was last put on a queue, and last taken from it. Not set: never.
struct QueueActivity {
    Time last_put;
    Time last_get;
};
QueueActivity queue_activity(Transaction& tx, std::string_view queue);

}  // namespace qm
