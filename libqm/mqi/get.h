#pragma once

#include <optional>
#include <span>

#include "libqm/mqi/present.h"
#include "libqm/mqi/session.h"

namespace qm::mqi {

/// MQGET. `descriptor` is an MQMD and `options` an MQGMO.
Warning get(Session& session, MQHOBJ number, void* descriptor, void* options, std::span<char> buffer,
            MQLONG& length);

/// Refuses options that conflict, or that the handle was not opened for.
void check_get(const Session& session, const Handle& handle, const MQMD& wanted, const MQGMO& options);

/// One attempt to get or browse, with no wait. It fills in `options` and the message handle there. A message
/// that is longer than `room` has a warning, and is returned whole. After an attempt that has found nothing,
/// `expects_none` makes the next one hold up no writer unless it has a reason to.
std::optional<Presented> try_get(Session& session, Handle& handle, const MQMD& wanted, MQGMO& options,
                                 std::size_t room, bool expects_none);

}  // namespace qm::mqi
