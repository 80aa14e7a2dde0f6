#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "storage/model/descriptor.h"

// The values of options that several commands have. Each function throws Error (usage), naming `option`.

namespace qm {

std::int64_t parse_number(std::string_view option, std::string_view text, std::int64_t least,
                          std::int64_t most = INT64_MAX);
/// Messages a second, from "100", "100/s", "30/m" or "0.5/h".
double parse_rate(std::string_view option, std::string_view text);
/// An age such as 10m, or a clock time as `parse_clock_time` takes it.
std::variant<Duration, Time> parse_age_or_time(std::string_view option, std::string_view text);
/// The same, with an age counted back from now.
Time parse_past_time(std::string_view option, std::string_view text);

/// NAME=VALUE, in UTF-8.
Property parse_property(std::string_view option, std::string_view text);

}  // namespace qm
