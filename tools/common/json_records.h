#pragma once

#include <optional>
#include <span>
#include <string>

#include "tools/common/input.h"

namespace qm::cli {

/// Divides JSON into its outermost objects: one to a line, spread over several lines, or in an array. It only
/// counts brackets, and leaves it to a parser to say what is wrong with a record.
class JsonRecords {
public:
    explicit JsonRecords(LineReader& lines) : lines_(lines) {}

    /// The next record, on one line and followed by a NUL. It is valid until the next call.
    std::optional<std::span<char>> next();

    /// The line on which that record began, and the first on which another may.
    [[nodiscard]] std::uint64_t first_line() const { return first_line_; }
    [[nodiscard]] std::uint64_t following_line() const {
        return lines_.number() + (line_holds_more() ? 0 : 1);
    }
    /// Whether more than an array's punctuation follows that record on its last line.
    [[nodiscard]] bool line_holds_more() const {
        return rest_.find_first_not_of(" \t\r,[]") != std::string_view::npos;
    }
    /// After the end: whether an array was left open.
    [[nodiscard]] bool in_array() const { return in_array_; }
    /// After the end of a reader that was stopped: the start of a record whose end was not read.
    [[nodiscard]] std::string_view unfinished() const { return record_; }

private:
    /// Drops what lies between two records. Returns whether a record starts on this line.
    bool skip_to_record();
    /// Moves the line's text into the record. Returns whether that has ended.
    bool take_text();
    std::span<char> end_record();

    LineReader& lines_;
    /// What is left of the line.
    std::string_view rest_;
    std::string record_, ended_;
    std::int64_t depth_ = 0;
    bool in_array_ = false;
    std::uint64_t first_line_ = 0;
};

}  // namespace qm::cli
