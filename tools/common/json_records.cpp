#include "tools/common/json_records.h"

#include <algorithm>
#include <utility>

namespace qm::cli {
namespace {

constexpr std::string_view json_blanks = " \t\r";

/// Whether an object could stand next in this text. If not, the one before has lost its end.
bool expects_value(std::string_view text) {
    const std::size_t last = text.find_last_not_of(json_blanks);
    return std::string_view{":[,"}.find(text[last]) != std::string_view::npos;
}

}  // namespace

std::optional<std::span<char>> JsonRecords::next() {
    for (;;) {
        if (rest_.empty()) {
            const auto line = lines_.next();
            if (!line)
                return record_.empty() || !lines_.exhausted() ? std::nullopt : std::optional{end_record()};
            if (record_.empty() && !in_array_ && line->starts_with('{') && line->ends_with('}')) {
                first_line_ = lines_.number();
                return lines_.writable_line();
            }
            rest_ = *line;
            if (!record_.empty() && rest_.starts_with('{') && !expects_value(record_)) return end_record();
            if (!record_.empty()) record_ += ' ';
        }
        if ((!record_.empty() || skip_to_record()) && take_text()) return end_record();
        lines_.check_length(record_.size());
    }
}

bool JsonRecords::skip_to_record() {
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
        const char next = rest_.front();
        if (next == (in_array_ ? ']' : '[')) {
            in_array_ = !in_array_;
        } else if (json_blanks.find(next) == std::string_view::npos && !(in_array_ && next == ',')) {
            first_line_ = lines_.number();
            return true;
        }
    }
    return false;
}

bool JsonRecords::take_text() {
    bool in_string = false;
    std::size_t length = 0;
    while (length < rest_.size()) {
        const char next = rest_[length++];
        if (next == '"') in_string = !in_string;
        if (in_string && next == '\\') ++length;
        if (!in_string && next == '{') ++depth_;
        if (!in_string && next == '}' && --depth_ == 0 && in_array_) break;
    }
    record_ += rest_.substr(0, length);
    rest_.remove_prefix(std::min(length, rest_.size()));
    // No string goes on over a line's end.
    return depth_ <= 0 || in_string;
}

std::span<char> JsonRecords::end_record() {
    depth_ = 0;
    std::swap(ended_, record_);
    record_.clear();
    return ended_;
}

}  // namespace qm::cli
