#include "libqm/delivery/log_start.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {

LogStart LogStart::parse(std::string_view text) {
    if (to_upper(text) == "MIN") return {Oldest{}};
    if (to_upper(text) == "MAX") return {Next{}};
    if (const auto offset = parse_integer(text)) return {*offset};
    try {
        return {parse_time(text)};
    } catch (const Error&) {
        throw Error{Exit::usage, fmt::format("'{}' is no place in a topic's log", printable(text)),
                    "Give min, max, an offset, or a time such as 2026-05-17T09:30:00Z."};
    }
}

}  // namespace qm
