#pragma once

#include <string>
#include <string_view>

namespace qm {

/// Whether the name is one that the pattern stands for: * is any text, and ? any one character.
bool matches_wildcards(const std::string& pattern, const std::string& name);
/// The pattern that stands for this text alone.
std::string wildcards_escaped(std::string_view text);

}  // namespace qm
