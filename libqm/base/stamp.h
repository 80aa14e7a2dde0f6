#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/model/time.h"

// IBM MQ's PutDate and PutTime, side by side: YYYYMMDDHHMMSSth, in UTC.

namespace qm {

std::optional<Time> parse_stamp(std::string_view stamp);
/// Empty for a time that is not set.
std::string format_stamp(Time time);

}  // namespace qm
