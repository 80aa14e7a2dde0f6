#pragma once

#include <string>
#include <string_view>

#include "tools/common/command.h"

namespace qm::cli {

enum class Stream { input = 0, output = 1, error = 2 };
enum class Colour { none, bold, dim, red, green, yellow, cyan };

bool is_terminal(Stream stream);
/// `text` in colour if the stream is a terminal that shows colour and NO_COLOR is not set; else as it is.
std::string painted(std::string_view text, Colour colour, Stream stream = Stream::output);

/// Writes users' bytes to standard output: exactly, except that a terminal is shown escapes in place of
/// control characters other than newline and tab.
void write_content(std::string_view bytes);

/// Asks a question of yes or no. Without a terminal the answer is no, at once.
bool ask(std::string_view question);

/// The --yes option of a command that asks before it acts. It must outlive the parse.
class Confirmation {
public:
    void add_to(Command& command);
    /// Returns if --yes was given or the user agrees. Otherwise it throws Error: usage where there is no
    /// terminal to ask on, so that a script never hangs.
    void require(std::string_view question) const;
    /// Whether `require` would ask.
    [[nodiscard]] bool will_ask() const;
    /// Whether --yes was given, for a question that is costly to put.
    [[nodiscard]] bool given() const { return yes_; }

private:
    bool yes_ = false;
};

}  // namespace qm::cli
