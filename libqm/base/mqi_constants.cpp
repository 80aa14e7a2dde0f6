#include "libqm/base/mqi_constants.h"

#include <algorithm>

namespace qm {
namespace {

constexpr MqiConstant mqi_table[] = {
#include "mqi_constants.inc"
};

}  // namespace

std::span<const MqiConstant> mqi_constants(std::string_view prefix) {
    const auto start = [&](const MqiConstant& constant) { return constant.name().substr(0, prefix.size()); };
    return {std::ranges::lower_bound(mqi_table, prefix, {}, start),
            std::ranges::upper_bound(mqi_table, prefix, {}, start)};
}

std::optional<std::int32_t> mqi_value(std::string_view name) {
    const auto found = mqi_constants(name);
    if (found.empty() || found.front().name() != name) return std::nullopt;
    return found.front().value;
}

}  // namespace qm
