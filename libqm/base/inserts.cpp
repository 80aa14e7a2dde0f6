#include "libqm/base/inserts.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"

namespace qm {

void add_insert(Inserts& inserts, std::string_view setting) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos || !is_valid_name(setting.substr(0, equals)))
        throw Error{Exit::usage, fmt::format("'{}' is not NAME=VALUE", setting)};
    inserts[to_upper(setting.substr(0, equals))] = setting.substr(equals + 1);
}

std::string with_inserts(std::string_view text, const Inserts& inserts) {
    std::string filled;
    while (!text.empty()) {
        const std::size_t end = text.starts_with('+') ? text.find('+', 1) : std::string_view::npos;
        const auto found =
            end == std::string_view::npos ? inserts.end() : inserts.find(to_upper(text.substr(1, end - 1)));
        filled += found == inserts.end() ? text.substr(0, 1) : found->second;
        text.remove_prefix(found == inserts.end() ? 1 : end + 1);
    }
    return filled;
}

}  // namespace qm
