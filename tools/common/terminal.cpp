#include "tools/common/terminal.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "libqm/base/text.h"
#include "tools/common/input.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

bool colour_is_wanted() {
    const char* no_color = std::getenv("NO_COLOR");
    const char* term = std::getenv("TERM");
    return (no_color == nullptr || *no_color == '\0') &&
           (term == nullptr || std::string_view{term} != "dumb");
}

bool can_ask() {
    return is_terminal(Stream::input) && is_terminal(Stream::error);
}

}  // namespace

bool is_terminal(Stream stream) {
    static std::array<std::optional<bool>, 3> known;
    auto& answer = known[static_cast<std::size_t>(stream)];
    if (!answer) answer = ::isatty(static_cast<int>(stream)) == 1;
    return *answer;
}

std::string painted(std::string_view text, Colour colour, Stream stream) {
    static constexpr std::array codes{0, 1, 2, 31, 32, 33, 36};
    if (colour == Colour::none || !is_terminal(stream) || !colour_is_wanted()) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(colour)], text);
}

void write_content(std::string_view bytes) {
    if (!is_terminal(Stream::output)) return write(bytes);
    for (std::size_t end = 0; (end = bytes.find_first_of("\n\t")) != std::string_view::npos;) {
        write(printable(bytes.substr(0, end)));
        write(bytes.substr(end, 1));
        bytes.remove_prefix(end + 1);
    }
    write(printable(bytes));
}

bool ask(std::string_view question) {
    if (!can_ask()) return false;
    flush();
    std::fputs(fmt::format("{} [y/N] ", printable(question)).c_str(), stderr);
    LineReader lines{Input{}};
    const std::string answer = to_upper(lines.next().value_or(""));
    return answer == "Y" || answer == "YES";
}

void Confirmation::add_to(Command& command) {
    command.flag("-y,--yes", yes_, "Do not ask first. Needed where there is no terminal");
}

bool Confirmation::will_ask() const {
    return !yes_ && can_ask();
}

void Confirmation::require(std::string_view question) const {
    if (yes_) return;
    if (!can_ask())
        throw Error(Exit::usage, fmt::format("there is no terminal on which to ask: {}", question),
                    "Add --yes to go ahead.");
    if (!ask(question)) throw Error(Exit::refused, "cancelled; nothing was changed");
}

}  // namespace qm::cli
