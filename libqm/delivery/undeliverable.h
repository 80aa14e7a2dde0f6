#pragma once

#include "libqm/delivery/delivery.h"

namespace qm {

/// Dead-letters messages that a channel cannot carry or deliver. If they cannot go there either, the
/// outcome's refusal keeps the reason of `cause`, and gives both problems and both cures. `decider` is what
/// has the USEDLQ.
Outcome give_up_on(Delivery& delivery, Batch batch, const Error& cause, const Address& destination,
                   bool uses_dead_letter_queue, std::uint32_t hops = 0,
                   std::string_view decider = "the channel");

}  // namespace qm
