#pragma once

#include "libqm/dead_letters/retry.h"
#include "tools/common/forwarding.h"

// How qmdlq and qmredirect run a move of dead letters, and tell of it.

namespace qm::cli {

/// Calls `move` with a pace that shows a progress bar, runs the channels, and stops at Ctrl-C. Then it tells
/// how many messages were `done` ("archived") and why any stay, and returns the exit status.
int move_dead_letters(const FailedMessages& messages, std::string_view done, const Forwarding& forwarding,
                      const std::function<MoveTally(const Pace&)>& move);

int retry_and_report(const FailedMessages& messages, const RetryOptions& options,
                     const Forwarding& forwarding, bool as_json = false);
/// Prints where the retry would send the messages, and which it would leave.
/// Returns the exit status, which is a failure if every message that would be tried would be refused.
int print_retry_plan(const FailedMessages& messages, const RetryOptions& options, bool as_json);

}  // namespace qm::cli
