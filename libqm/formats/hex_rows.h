#pragma once

#include <algorithm>
#include <string>
#include <string_view>

// The parts of a row in a hex listing.

namespace qm {

inline constexpr std::size_t hex_row_bytes = 16;

inline void append_upper_hex(std::string& text, std::string_view bytes) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    text.resize(text.size() + 2 * bytes.size());
    char* next = &text[text.size() - 2 * bytes.size()];
    for (const unsigned char byte : bytes) {
        *next++ = digits[byte / 16];
        *next++ = digits[byte % 16];
    }
}

/// "6865 6C6C 6F"
inline std::string hex_groups(std::string_view bytes) {
    std::string groups;
    for (std::size_t at = 0; at < bytes.size(); at += 2)
        append_upper_hex(groups.append(at > 0 ? " " : ""), bytes.substr(at, 2));
    return groups;
}

/// Whether it is printable ASCII.
constexpr bool is_plain(char character) {
    return character >= ' ' && character <= '~';
}

/// The bytes, with a dot for each that is not plain.
inline std::string plain_characters(std::string_view bytes) {
    std::string text{bytes};
    std::ranges::replace_if(
        text, [](char character) { return !is_plain(character); }, '.');
    return text;
}

}  // namespace qm
