#pragma once

#include "libqm/base/error.h"
#include "libqm/messages/get.h"

// What becomes of a message that its consumer could not process.

namespace qm {

struct BackedOut {
    std::int32_t backout_count = 0;
    /// Its queue's BOTHRESH. 0 is never.
    std::int64_t threshold = 0;
    /// The queue that it went to. Empty if it stays.
    std::string moved_to;
    /// Why each queue that should have taken it did not.
    std::vector<Error> refusals;
};

/// Raises the backout count of the one message that `getter` has claimed, and notes `detail` on it. At its
/// queue's BOTHRESH it becomes a dead letter (2362) on BOQNAME, or else on the manager's DEADQ. If neither
/// takes it, it stays. Call `forward` afterwards.
BackedOut back_out(Getter& getter, const std::string& detail);

/// Makes a getter pass over a message for `rest` after any consumer has backed it out or, without a `rest`,
/// if one has done so since this call. So no consumer spins on a message that always fails.
void rest_backed_out(GetOptions& options, std::optional<Duration> rest);

}  // namespace qm
