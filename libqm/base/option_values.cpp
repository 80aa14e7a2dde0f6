#include "libqm/base/option_values.h"

#include <fmt/format.h>

#include <charconv>

#include "libqm/base/clock.h"
#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {

std::int64_t parse_number(std::string_view option, std::string_view text, std::int64_t least,
                          std::int64_t most) {
    const auto number = parse_integer(text);
    if (number && *number >= least && *number <= most) return *number;
    const std::string range =
        most == INT64_MAX ? fmt::format("of at least {}", least) : fmt::format("from {} to {}", least, most);
    throw Error(Exit::usage, fmt::format("{} takes a whole number {}, not '{}'", option, range, text));
}

double parse_rate(std::string_view option, std::string_view text) {
    double count = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
    const std::string_view unit{end, text.data() + text.size()};
    const double seconds = unit.empty() || unit == "/s" ? 1 : unit == "/m" ? 60 : unit == "/h" ? 3600 : 0;
    if (seconds > 0 && count > 0 && count < 1e12) return count / seconds;
    throw Error(Exit::usage,
                fmt::format("{} needs a rate above 0, such as 100/s or 30/m, not '{}'", option, text));
}

std::variant<Duration, Time> parse_age_or_time(std::string_view option, std::string_view text) {
    if (const auto time = parse_clock_time(text, current_time())) return *time;
    if (text.find_first_of(":-", 1) == std::string_view::npos) return parse_duration(text);
    throw Error(Exit::usage, fmt::format("{} takes an age or a time, not '{}'", option, text),
                "Write it like 10m, 09:30, 2030-01-31, '2030-01-31 09:30' or 2030-01-31T09:30:00Z.");
}

Time parse_past_time(std::string_view option, std::string_view text) {
    const auto given = parse_age_or_time(option, text);
    const auto* age = std::get_if<Duration>(&given);
    return age != nullptr ? current_time() - *age : std::get<Time>(given);
}

Property parse_property(std::string_view option, std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos || !is_utf8(text))
        throw Error(Exit::usage, fmt::format("{} takes NAME=VALUE in UTF-8, not '{}'", option, text));
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

}  // namespace qm
