#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/message_set.h"

namespace qm {

/// Messages that could not be delivered, and were put on a dead-letter queue.
struct DeadLettered {
    std::string manager;
    std::uint64_t count = 0;
    Reason reason = Reason::none;
    Address destination;
};

/// Adds to the list, which has one entry for each manager and reason.
void add_to(std::vector<DeadLettered>& list, const DeadLettered& more);

/// What the commits through one `Manager` have left for its `Connection` to do.
struct Outgoing {
    /// By transmission queue and lane tag: the arrival number after the last message put there.
    using Horizons = std::map<std::pair<std::string, std::string>, std::int64_t>;

    Horizons horizons;
    /// How many commits have left work for channels, and when the first began.
    std::uint64_t commits = 0;
    Time since;
    /// What `commits` was when the channels were last run.
    std::uint64_t forwarded = 0;
    /// The user has asked that no channel be run.
    bool held = false;

    /// Set if the puts are to be confirmed.
    struct Awaited {
        /// Those put on transmission queues, or logged for routing tasks.
        MessageSet messages;
        /// The dead-letter notices up to this one are older than the puts.
        std::uint64_t last_notice = 0;
    };
    std::optional<Awaited> awaited;
    void await(const storage::Batch& batch) {
        if (awaited) awaited->messages.add(batch.id(0), batch.slots(), batch.descriptor.put_time);
    }

    /// Those of which the user has yet to be warned.
    std::vector<DeadLettered> dead_lettered;
    /// The stalls of which the user was last warned.
    std::set<std::string> stalls_told;
};

}  // namespace qm
