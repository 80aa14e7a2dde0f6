#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/outgoing.h"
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

struct ForwardReport {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::vector<Stall> stalls;
    std::vector<DeadLettered> dead_lettered;
    /// Why each spool file that was set aside could not be used.
    std::vector<std::string> set_aside;

    /// By manager, for those whose channels were looked at: when the next of its timers runs out.
    std::map<std::string, Time> next_due;
    /// By manager: how many of its dead letters were made in this run, and have not been heard of since.
    std::map<std::string, std::uint64_t> unacknowledged_dead;

    /// Counts dead letters that this run has made.
    void count(const DeadLettered& more);
    /// Counts those that an acknowledgement tells of, unless this run has made them.
    void hear_of(DeadLettered more);
    /// The trouble above, one sentence each with its cure, for a command to show as warnings.
    [[nodiscard]] std::vector<std::string> warnings() const;
};

}  // namespace qm
