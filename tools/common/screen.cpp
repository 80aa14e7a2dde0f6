#include "tools/common/screen.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdint>
#include <cwchar>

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

bool holds_command(std::string_view line) {
    return std::ranges::any_of(std::array{" -m ", "runmqsc", "qmchannel "}, [&](std::string_view sign) {
        return line.find(sign) != std::string_view::npos;
    });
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
        std::string_view rest = shown;
        while (!holds_command(shown) && display_width(rest) > width) {
            const std::size_t blank = start_within(rest, width + 1).rfind(' ');
            if (blank == std::string_view::npos) break;
            lines.emplace_back(rest.substr(0, blank));
            rest.remove_prefix(blank + 1);
        }
        lines.emplace_back(rest);
    }
    return lines;
}

}  // namespace qm::cli
