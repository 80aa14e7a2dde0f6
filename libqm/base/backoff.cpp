#include "libqm/base/backoff.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {

Duration Backoff::after(std::int64_t failures) const {
    Duration delay = first;
    for (; failures > 1 && delay < longest; --failures) delay *= 2;
    return std::min(delay, longest);
}

Backoff parse_backoff(std::string_view text) {
    const std::size_t dots = text.find("..");
    const Duration first = parse_duration(text.substr(0, dots));
    if (dots == std::string_view::npos) return {first, first};
    const Duration longest = parse_duration(text.substr(dots + 2));
    if (first <= Duration{0} || longest < first)
        throw Error{Exit::usage, fmt::format("the delay '{}' cannot grow", printable(text)),
                    "Give the first delay, above 0, and then the longest, such as 5s..10m."};
    return {first, longest};
}

}  // namespace qm
