#pragma once

#include <span>
#include <string>
#include <string_view>

namespace qm {

inline constexpr std::size_t longest_name = 48;
inline constexpr std::size_t longest_channel_name = 20;

/// Whether `name` has 1 to `longest` of the characters A-Z a-z 0-9 . / _ %
bool is_valid_name(std::string_view name, std::size_t longest = longest_name);
/// A valid name as one safe file name: `/` becomes `&`, and a leading `.` becomes `!`.
std::string to_file_name(std::string_view name);
std::string from_file_name(std::string_view file_name);
/// A name as it must be typed in MQSC: quoted if it would otherwise be folded or misread.
std::string mqsc_quoted(std::string_view name);
/// The text in single quotes, as MQSC and selectors both write it.
std::string string_literal(std::string_view text);
/// The shell line that runs one MQSC command on a manager, for use in a cure.
std::string mqsc_line(std::string_view manager, std::string_view command);
/// The same for a command on a named object: `start` is like "STOP CHANNEL", and `rest` follows the name.
std::string mqsc_line(std::string_view manager, std::string_view start, std::string_view name,
                      std::string_view rest = {});
/// "Did you mean X?" if `word` is close to one of the candidates, and else `otherwise`.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates,
                         std::string otherwise);
/// One word of a shell command, quoted if it needs to be.
std::string shell_quoted(std::string_view word);

}  // namespace qm
