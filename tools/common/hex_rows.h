#pragma once

#include <string>
#include <string_view>

#include "libqm/base/text.h"

// The two halves of a row in a hex listing.

namespace qm::cli {

inline constexpr std::size_t hex_row_bytes = 16;

/// "6865 6c6c 6f"
inline std::string hex_groups(std::string_view bytes) {
    const std::string digits = to_hex(bytes);
    std::string groups;
    for (std::size_t at = 0; at < digits.size(); at += 4)
        groups.append(at > 0 ? " " : "").append(digits, at, 4);
    return groups;
}

/// The bytes, with a dot for each that is not printable ASCII.
inline std::string plain_characters(std::string_view bytes) {
    std::string text{bytes};
    for (char& character : text)
        if (character < ' ' || character > '~') character = '.';
    return text;
}

}  // namespace qm::cli
