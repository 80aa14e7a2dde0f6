#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

// What running some channels came to.

namespace qm {

/// A channel that has messages and cannot move them.
struct Stall {
    std::string manager;
    /// Empty if no channel serves the transmission queue, or the manager itself failed.
    std::string channel;
    std::string transmission_queue;
    Error cause;
    std::uint64_t waiting = 0;
    /// Set if it is a routing task that cannot hand its messages over.
    std::string task;
};

/// Messages that a channel could not deliver, and put on a dead-letter queue.
struct DeadLettered {
    std::string manager;
    std::uint64_t count = 0;
    Reason reason = Reason::none;
    Address destination;
};

struct ForwardReport {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::vector<Stall> stalls;
    std::vector<DeadLettered> dead_lettered;
    /// Why each spool file that was set aside could not be used.
    std::vector<std::string> set_aside;

    /// Adds to `dead_lettered`, which has one entry for each manager and reason.
    void count(const DeadLettered& more);
    /// The trouble above, one sentence each with its cure, for a command to show as warnings.
    [[nodiscard]] std::vector<std::string> warnings() const;
};

}  // namespace qm
