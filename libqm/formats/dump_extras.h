#pragma once

#include <string>
#include <string_view>

#include "libqm/formats/ibm_message.h"

// What a message can hold and IBM's structures cannot: exact properties, the detail of a dead letter, earlier
// failures, retries, hops, and text that is too long for its field. A dump carries them in a comment line
// before the message, which IBM's dmpmqmsg ignores: the prefix, a version, and a sparse descriptor in base64.

namespace qm::ibm {

/// From a heading that starts so until the end line, a blank line follows each message. A message that is
/// followed by neither has been cut short.
inline constexpr std::string_view own_heading = "* DMPMQMSG Version:qmkit-";
inline constexpr std::string_view end_line = "* qmkit-end";

inline constexpr std::string_view extras_prefix = "* qmkit-extras ";

/// The comment line, or nothing for the usual message, which needs none.
std::string extras_line(const Descriptor& descriptor);
/// Throws Error (refused) if the line is damaged or of a newer version.
Descriptor read_extras(std::string_view line);
/// Gives them back to a loaded message, in place of the MQRFH2 that was written for its properties.
void restore_extras(Decoded& message, Descriptor&& extras);

}  // namespace qm::ibm
