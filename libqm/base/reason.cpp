#include "libqm/base/reason.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/base/mqi_constants.h"
#include "libqm/base/text.h"

namespace qm {

const ReasonInfo* find_reason(Reason reason) {
    const auto table = reasons();
    const auto found = std::ranges::lower_bound(table, reason, {}, &ReasonInfo::reason);
    return found != table.end() && found->reason == reason ? &*found : nullptr;
}

std::optional<Reason> parse_reason(std::string_view text) {
    if (const auto number = parse_integer(text)) {
        if (*number < 0 || !std::in_range<std::int32_t>(*number)) return std::nullopt;
        return static_cast<Reason>(*number);
    }
    const auto name = to_upper(text);
    for (const std::string family : {"MQRC_", "MQFB_", "MQRCCF_"})
        if (const auto value = mqi_value(name.starts_with(family) ? name : family + name))
            return Reason{*value};
    return std::nullopt;
}

std::string to_string(Reason reason) {
    const auto number = static_cast<std::int32_t>(reason);
    const auto* info = find_reason(reason);
    return info ? fmt::format("{} {}", number, info->name) : std::to_string(number);
}

}  // namespace qm
