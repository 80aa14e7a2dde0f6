#pragma once

#include <functional>

#include "libqm/delivery/dead_lettering.h"
#include "libqm/transport/ends.h"

// What each end of a channel does with a batch. Channels and predictions both follow these rules.

namespace qm {

/// A message that has crossed this many channels on one journey is in a routing loop.
inline constexpr std::uint32_t max_hops = 32;

/// A sender hands to `carry` the messages that have a destination and fit `max_length`, the lower limit of
/// the two ends. `descriptor` is the batch's. The rules refer to `delivery` and `sender`.
DeliveryRules sending_rules(Delivery& delivery, const Sender& sender, std::size_t max_length,
                            const Descriptor& descriptor, std::function<void(const Batch&)> carry);

/// A receiver puts the messages to the address in their transmission header, which this takes off
/// `descriptor`. The rules refer to `delivery` and `channel`.
DeliveryRules receiving_rules(Delivery& delivery, const Receiver& receiver, std::string_view channel,
                              Descriptor& descriptor);

}  // namespace qm
