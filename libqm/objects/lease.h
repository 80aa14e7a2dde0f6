#pragma once

#include <optional>

#include "libqm/base/error.h"
#include "libqm/objects/object.h"

// A lease keeps a queue or a channel for the reroute job that has borrowed it. It is a record, so it lasts
// through a crash, until the job puts the object back.

namespace qm {

class Transaction;

/// Jobs are numbered from 1 on each manager. 0 is none.
using JobNumber = std::uint64_t;

void take_lease(Transaction& tx, ObjectClass object_class, std::string_view name, JobNumber job);
void end_lease(Transaction& tx, ObjectClass object_class, std::string_view name);

/// Throws Error (2042), naming the job, if the object is leased.
void require_not_leased(Transaction& tx, ObjectClass object_class, std::string_view name);
/// The refusal (2051) for a put through the queue, if a job other than `putter` has leased it. It reads the
/// store only for the kinds of queue that can be borrowed.
std::optional<Error> lease_barrier(Transaction& tx, const Object& queue, JobNumber putter);

}  // namespace qm
