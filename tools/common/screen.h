#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Fitting text to the terminal. The text must have been made `printable`.

namespace qm::cli {

struct ScreenSize {
    std::size_t rows = 0;
    std::size_t columns = 0;
};

/// Nothing unless standard output is a terminal that knows its size.
std::optional<ScreenSize> screen_size();

/// The columns that the text takes: two for a wide character, and none for an accent.
std::size_t display_width(std::string_view text);
/// The text, or as much of it as fits before "...".
std::string cut_to_width(std::string_view text, std::size_t width);

/// The lines of a text that is printed `indent` columns in. On a terminal, long ones are broken between
/// words. A command then starts a line of its own, and goes on after a backslash, so that it can be pasted.
std::vector<std::string> screen_lines(std::string_view text, std::size_t indent);

}  // namespace qm::cli
