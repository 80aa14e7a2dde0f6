#pragma once

#include <optional>

#include "libqm/dead_letters/failed_messages.h"

namespace qm {

struct FailureCount {
    std::uint64_t count = 0;
    /// When the one that has waited longest failed. Not set if there are none.
    Time oldest;

    void add(const storage::Batch& batch);
    void add(const FailureCount& more);
};

/// The messages that failed for one reason on the way to one destination.
struct FailureGroup : FailureCount {
    /// Where they lie. Empty for pending messages.
    std::string manager;
    std::string queue;
    /// Not set for messages that have no dead-letter header, nor with `other_reasons`.
    std::optional<Reason> reason;
    /// The one group for all the further reasons that are applications' own, past `max_failure_groups`.
    bool other_reasons = false;
    /// Blank where there are more groups than `max_failure_groups`, for all the further destinations.
    Address destination;
    std::string meaning;
    /// What the header of the first of them says.
    std::string detail;
    /// What must be put right first, as the definitions stand now. Empty if nothing must.
    std::string cure;
    /// The command that then deals with them.
    std::string command;
};

inline constexpr std::size_t max_failure_groups = 1000;

/// The largest group first.
std::vector<FailureGroup> summarize(const FailedMessages& messages);
FailureCount count_failures(const FailedMessages& messages);

/// The unresolved messages of a local queue. On the manager's DEADQ that is all of them, at a small, fixed
/// cost: the count is exact, and the oldest is sought among the first few thousand batches. Elsewhere it is
/// those with a dead-letter header, and only a queue that has had one is read.
FailureCount glance_at_dead_letters(Transaction& tx, std::string_view queue, bool is_deadq);

}  // namespace qm
