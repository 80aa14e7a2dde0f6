#pragma once

#include <optional>
#include <string>
#include <string_view>

// The patterns of LIKE, in which % is any run of characters and _ is any one.

namespace qm::selector {

/// The pattern with a backslash as its escape, in place of `escape`, which may be empty. Nothing if it ends
/// in the middle of an escape.
std::optional<std::string> standard_pattern(std::string_view pattern, std::string_view escape);
/// Whether all of the text matches a standard pattern. Case counts.
bool is_like(std::string_view text, std::string_view pattern);
/// The bytes of the text's first character, which is UTF-8 or else one byte.
std::size_t character_size(std::string_view text);

}  // namespace qm::selector
