#pragma once

#include "libqm/state/link.h"

// What a job needs to know about a channel's messages in flight.

namespace qm {

/// Asks for them back, unless that has been done.
void start_recall(Transaction& tx, std::string_view channel);
/// Silence is no refusal: the peer may yet answer.
bool has_met_refusal(const Outbound& link);
/// What the channel waits for, in the operator's words.
std::string answer_awaited(const Outbound& link);

}  // namespace qm
