#include "tools/common/values.h"

#include <fmt/format.h>

#include <charconv>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm::cli {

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

Property parse_property(std::string_view option, std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos || !is_utf8(text))
        throw Error(Exit::usage, fmt::format("{} takes NAME=VALUE in UTF-8, not '{}'", option, text));
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

}  // namespace qm::cli
