#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

// From the lines of a script to its commands: comments, continuations and semicolons.

namespace qm::mqsc {

/// The most bytes in one command, over all its lines.
inline constexpr std::size_t longest_command = 256 << 10;

/// IBM's runmqsc takes a line that starts with this for a comment. Here, a SET after it is a command.
inline constexpr std::string_view own_command_prefix = "*qmkit ";

/// Counted from 1.
struct Place {
    std::size_t line = 0;
    std::size_t column = 0;
};

/// One command, or one line between commands. Any password in it has been overwritten with asterisks.
struct Statement {
    enum class Kind { command, remark, end };
    /// The part of `text` from `offset` on came from `lines[line]`, from `column` on. All count from 0.
    struct Piece {
        std::size_t offset = 0;
        std::size_t line = 0;
        std::size_t column = 0;
    };

    Kind kind = Kind::command;
    /// Its place among the commands. A remark has none.
    std::size_t number = 0;
    std::size_t first_line = 0;
    /// As they were typed.
    std::vector<std::string> lines;
    /// The lines joined, without comments and continuation marks.
    std::string text;
    std::vector<Piece> pieces;
    /// Why it must not be run, whatever it says.
    std::string defect;
    /// Whether more than a comment follows its semicolon.
    bool has_ignored_tail = false;

    /// Where a byte of `text` stands in the script.
    [[nodiscard]] Place place(std::size_t offset) const;
};

/// Takes a script line by line. Nothing after END is read.
class ScriptReader {
public:
    /// The line is without its ending. A carriage return in it ends a line too.
    void feed(std::string_view line);
    /// Marks the end of the input.
    void finish();

    /// The complete statements, for the caller to take from the front.
    std::deque<Statement>& ready() { return ready_; }
    [[nodiscard]] bool ended() const { return ended_; }
    /// The text so far of a command that is to be continued.
    [[nodiscard]] std::string_view unfinished() const { return open_.text; }

private:
    void take_line(std::string_view line);
    void add_remark(std::string_view line);
    void add_command_line(std::string_view line, std::size_t from = 0);
    bool keep(std::string_view line);
    void close_command();

    std::deque<Statement> ready_;
    Statement open_;
    std::size_t lines_read_ = 0;
    std::size_t commands_read_ = 0;
    std::size_t open_bytes_ = 0;
    /// The + or - that ended the last line of the open command.
    char continuation_ = 0;
    bool in_quotes_ = false;
    bool ended_ = false;
};

}  // namespace qm::mqsc
