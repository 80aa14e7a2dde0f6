#pragma once

#include <functional>
#include <optional>

#include "libqm/base/backoff.h"
#include "libqm/base/error.h"
#include "libqm/messages/get.h"
#include "storage/model/batch.h"

// What becomes of a message that its consumer could not process.

namespace qm {

/// MQRC_BACKED_OUT: the reason for a failure that a consumer reports itself.
inline constexpr Reason consumer_failed{2003};

/// What a backout does with a message at its queue's BOTHRESH. A program that uses the MQI reads the
/// threshold and acts on it itself.
enum class AtThreshold { moves, stays };

/// Raises the backout count of the messages, and notes `cause` on them. At their queue's BOTHRESH they become
/// dead letters (2362) on BOQNAME, or else on the manager's DEADQ. From the first that neither takes, they
/// stay, and are not due again until `delay` has passed.
BackedOut back_out(Transaction& tx, const storage::Batch& messages, const Error& cause,
                   const Backoff& delay = {}, AtThreshold at_threshold = AtThreshold::moves);

/// For `GetOptions::ready_at`: passes over a message for `rest` after any consumer has failed on it or,
/// without a `rest`, if one has done so since this call. So no consumer spins on a message that always fails.
std::function<Time(const Descriptor&)> rest_after_failure(std::optional<Duration> rest);

}  // namespace qm
