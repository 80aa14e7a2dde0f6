#pragma once

#include "libqm/base/property.h"

// What a descriptor may hold. Within these limits it stays under 1 MiB, and so fits in any packet or dump.

namespace qm {

/// A member that can name a topic, a subscription or a queue. A topic's address is a little over 10,240
/// bytes.
inline constexpr std::size_t longest_descriptor_name = 11 << 10;
/// The account of a failure, in a dead-letter header or an acknowledgement.
inline constexpr std::size_t longest_detail = 4 << 10;
/// Any other text in a descriptor.
inline constexpr std::size_t longest_descriptor_text = 1 << 10;

/// Throws Error if a message with this descriptor may not be put.
void check_descriptor(const Descriptor& descriptor);
/// Whether each time in it is within the years 0 to 9999, so that it can be printed and reckoned with.
bool has_usable_times(const Descriptor& descriptor);

/// A message remembers its first failure and its latest ones, up to this many.
inline constexpr std::size_t max_earlier_failures = 16;

}  // namespace qm
