#include "tools/common/screen.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <clocale>
#include <cstdint>
#include <cwchar>
#include <utility>

#include "libqm/base/text.h"
#include "tools/common/terminal.h"

namespace qm::cli {
namespace {

std::size_t character_width(std::uint32_t code) {
    if (code < 0x80) return 1;
    static const locale_t unicode = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t usual = ::uselocale(unicode);
    const int width = ::wcwidth(static_cast<wchar_t>(code));
    ::uselocale(usual);
    return width < 0 ? 1 : static_cast<std::size_t>(width);
}

/// The longest start of the text that fits.
std::string_view start_within(std::string_view text, std::size_t width) {
    for (const char* next = text.begin(); next != text.end();) {
        const char* start = next;
        const std::size_t more = character_width(utf8::unchecked::next(next));
        if (more > width) return {text.begin(), start};
        width -= more;
    }
    return text;
}

bool starts_with_command(std::string_view text) {
    return (text.starts_with("echo ") && text.find("| runmqsc") != std::string_view::npos) ||
           (text.starts_with("qm") && text.find(' ') < text.find(':'));
}

/// The places of the blanks that a shell would take to part words.
std::vector<std::size_t> blanks_between_words(std::string_view command) {
    std::vector<std::size_t> blanks;
    char quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char letter = command[at];
        if (letter == '\\' && quote != '\'') {
            ++at;
        } else if (letter == quote || (quote == 0 && (letter == '\'' || letter == '"'))) {
            quote = quote == 0 ? letter : '\0';
        } else if (letter == ' ' && quote == 0) {
            blanks.push_back(at);
        }
    }
    return blanks;
}

/// Adds the command at the start of `text`, which runs to the end of a sentence, and returns what follows it.
std::string_view add_command(std::vector<std::string>& lines, std::string_view text, std::size_t width) {
    constexpr std::string_view continuation = " \\";
    std::vector<std::size_t> ends = blanks_between_words(text);
    const auto stop = std::ranges::find_if(ends, [&](std::size_t at) {
        return text[at - 1] == '.' && at + 1 < text.size() &&
               std::isupper(static_cast<unsigned char>(text[at + 1])) != 0;
    });
    const std::size_t end = stop == ends.end() ? text.size() : *stop - 1;
    ends.erase(stop, ends.end());
    ends.push_back(end);
    std::string line{text.substr(0, ends.front())};
    for (std::size_t i = 1; i < ends.size(); ++i) {
        const std::string_view word = text.substr(ends[i - 1], ends[i] - ends[i - 1]);
        if (display_width(line) + display_width(word) + (ends[i] == end ? 0 : continuation.size()) > width)
            lines.push_back(std::exchange(line, " ").append(continuation));
        line += word;
    }
    lines.push_back(std::move(line));
    return text.substr(std::min(end + 2, text.size()));
}

/// Adds the prose at the start of `text`, up to a command that follows a colon, and returns the rest.
std::string_view add_prose(std::vector<std::string>& lines, std::string_view text, std::size_t width) {
    std::size_t colon = text.find(": ");
    while (colon != std::string_view::npos && !starts_with_command(text.substr(colon + 2)))
        colon = text.find(": ", colon + 1);
    std::string_view prose = colon == std::string_view::npos ? text : text.substr(0, colon + 1);
    const std::string_view rest = text.substr(std::min(prose.size() + 1, text.size()));
    while (display_width(prose) > width) {
        const std::size_t blank = start_within(prose, width + 1).rfind(' ');
        if (blank == std::string_view::npos) break;
        lines.emplace_back(prose.substr(0, blank));
        prose.remove_prefix(blank + 1);
    }
    lines.emplace_back(prose);
    return rest;
}

}  // namespace

std::optional<ScreenSize> screen_size() {
    winsize size{};
    if (!is_terminal(Stream::output) || ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return std::nullopt;
    return ScreenSize{size.ws_row, size.ws_col};
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    for (const char* next = text.begin(); next != text.end();)
        width += character_width(utf8::unchecked::next(next));
    return width;
}

std::string cut_to_width(std::string_view text, std::size_t width) {
    if (display_width(text) <= width) return std::string{text};
    const std::string_view dots = std::string_view{"..."}.substr(0, width);
    return std::string{start_within(text, width - dots.size())}.append(dots);
}

std::vector<std::string> screen_lines(std::string_view text, std::size_t indent) {
    const std::optional<ScreenSize> screen = screen_size();
    const std::size_t width = screen && screen->columns > indent ? screen->columns - indent : SIZE_MAX;
    std::vector<std::string> lines;
    for (const std::string& line : split(text, '\n')) {
        const std::string shown = printable(line);
        if (display_width(shown) <= width) {
            lines.push_back(shown);
            continue;
        }
        for (std::string_view rest = shown; !rest.empty();)
            rest =
                starts_with_command(rest) ? add_command(lines, rest, width) : add_prose(lines, rest, width);
    }
    return lines;
}

}  // namespace qm::cli
