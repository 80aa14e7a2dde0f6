#pragma once

#include <string>
#include <string_view>

namespace qm {

/// The text, or if it has over `longest` bytes, the whole characters that fit in them and then "...".
inline std::string excerpt(std::string_view text, std::size_t longest) {
    if (text.size() <= longest) return std::string{text};
    std::size_t end = longest;
    while (end > 0 && longest - end < 3 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
    return std::string{text.substr(0, end)} + "...";
}

}  // namespace qm
