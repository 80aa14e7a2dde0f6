#pragma once

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

// How a message's descriptor records its failures.

namespace qm {

DeadLetter failure_of(const Error& cause, const Address& destination, Time time);

/// Makes the message a dead letter. Any header that it had joins its history.
void add_dead_letter_header(Descriptor& descriptor, DeadLetter header);
/// Moves the dead-letter header, if there is one, into the message's history.
void retire_dead_letter_header(Descriptor& descriptor);

/// The header of a dead letter, or the one that a retried message last had. Null if it has never failed.
const DeadLetter* latest_failure(const Descriptor& descriptor);
/// When the message last failed, or else when it was put.
Time failure_time(const Descriptor& descriptor);

}  // namespace qm
