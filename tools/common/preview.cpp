#include "tools/common/preview.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/clock.h"

namespace qm::cli {

std::string preview(std::string_view text) {
    constexpr std::size_t longest = 60;
    if (text.size() <= longest) return std::string(text);
    std::size_t end = longest;
    while (end > longest - 3 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
    return fmt::format("{}...", text.substr(0, end));
}

Duration age_of(Time time) {
    return std::max(current_time() - time, Duration{0});
}

}  // namespace qm::cli
