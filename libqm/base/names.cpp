#include "libqm/base/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"

namespace qm {
namespace {

/// A character of a name that MQSC leaves as it is.
bool survives_folding(char c) {
    return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' || c == '/' || c == '_' || c == '%';
}

bool is_name_character(char c) {
    return survives_folding(c) || (c >= 'a' && c <= 'z');
}

/// `text` in single quotes, with `quote` in place of each one that it holds.
std::string single_quoted(std::string_view text, std::string_view quote) {
    std::string quoted = "'";
    for (const char& c : text) quoted += c == '\'' ? quote : std::string_view(&c, 1);
    return quoted + '\'';
}

/// $'...' keeps a word on one line and off the terminal's controls. It has no quote inside, so it is also
/// harmless in a shell that lacks the form.
std::string dollar_quoted(std::string_view word) {
    std::string quoted = "$'";
    for (const char& c : word) quoted += is_name_character(c) ? std::string(1, c) : "\\x" + to_hex({&c, 1});
    return quoted + '\'';
}

}  // namespace

bool is_valid_name(std::string_view name, std::size_t longest) {
    return !name.empty() && name.size() <= longest && std::ranges::all_of(name, is_name_character);
}

std::string to_file_name(std::string_view name) {
    std::string file_name(name);
    std::ranges::replace(file_name, '/', '&');
    if (file_name.starts_with('.')) file_name.front() = '!';
    return file_name;
}

std::string from_file_name(std::string_view file_name) {
    std::string name(file_name);
    std::ranges::replace(name, '&', '/');
    if (name.starts_with('!')) name.front() = '.';
    return name;
}

std::string string_literal(std::string_view text) {
    return single_quoted(text, "''");
}

std::string mqsc_quoted(std::string_view name) {
    if (!name.empty() && std::ranges::all_of(name, survives_folding)) return std::string(name);
    return string_literal(name);
}

std::string mqsc_line(std::string_view manager, std::string_view command) {
    // Double quotes read better around MQSC's own single ones, where the shell would expand nothing in them.
    const bool inert =
        command.find_first_of("\"$`\\!") == std::string_view::npos && printable(command) == command;
    // The echo of dash and zsh would turn a backslash and what follows it into another character.
    const char* printer = command.find('\\') == std::string_view::npos ? "echo" : "printf '%s\\n'";
    return fmt::format("{} {} | runmqsc {}", printer,
                       inert ? fmt::format("\"{}\"", command) : shell_quoted(command), shell_quoted(manager));
}

std::string mqsc_line(std::string_view manager, std::string_view start, std::string_view name,
                      std::string_view rest) {
    return mqsc_line(manager,
                     fmt::format("{}({}){}{}", start, mqsc_quoted(name), rest.empty() ? "" : " ", rest));
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates,
                         std::string otherwise) {
    const auto meant = nearest(word, candidates);
    return meant ? fmt::format("Did you mean {}?", *meant) : std::move(otherwise);
}

std::string shell_quoted(std::string_view word) {
    const auto is_plain = [](char c) {
        return is_name_character(c) || c == '-' || c == '@' || c == ':' || c == ',' || c == '+';
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    return printable(word) == word ? single_quoted(word, "'\\''") : dollar_quoted(word);
}

}  // namespace qm
