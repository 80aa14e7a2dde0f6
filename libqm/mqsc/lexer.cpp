#include "libqm/mqsc/lexer.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"

namespace qm::mqsc {
namespace {

class Lexer {
public:
    Lexer(std::string_view text, std::string_view also_unquoted)
        : text_(text), also_unquoted_(also_unquoted) {}

    Tokens run() && {
        while (skip_separators() && read_parameter()) {
        }
        return std::move(tokens_);
    }

private:
    /// More than IBM documents: its own samples leave +QMNAME+ and generic profiles unquoted.
    [[nodiscard]] bool may_be_unquoted(char c) const {
        return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ||
               std::string_view{"./_%*?+-:@$#="}.find(c) != std::string_view::npos ||
               also_unquoted_.find(c) != std::string_view::npos;
    }

    /// Returns whether anything follows.
    bool skip_separators() {
        at_ = std::min(text_.find_first_not_of(" \t,", at_), text_.size());
        return at_ < text_.size();
    }

    bool fail(std::size_t begin, std::size_t end, std::string what) {
        tokens_.mistake = Mistake{std::move(what), begin, end};
        return false;
    }

    bool fail_at_character(bool in_value) {
        const char c = text_[at_];
        std::size_t end = at_ + 1;
        while ((c & 0x80) != 0 && end < text_.size() && (text_[end] & 0xc0) == 0x80) ++end;
        const std::string shown = printable(text_.substr(at_, end - at_));
        if (c == '"') return fail(at_, end, "MQSC quotes with ' and not with \"");
        if ((c & 0x80) != 0)
            return fail(
                at_, end,
                fmt::format("\"{}\" is not ASCII: retype it, or put it between plain ' quotes", shown));
        if (in_value)
            return fail(at_, end, fmt::format("a value that holds {} must be between ' quotes", shown));
        return fail(at_, end, fmt::format("found {} where a keyword should be", shown));
    }

    std::string read_word() {
        const std::size_t begin = at_;
        while (at_ < text_.size() && may_be_unquoted(text_[at_])) ++at_;
        return to_upper(text_.substr(begin, at_ - begin));
    }

    bool read_quoted(std::string& value) {
        const std::size_t begin = at_;
        while (true) {
            const std::size_t close = text_.find('\'', at_ + 1);
            if (close == std::string_view::npos)
                return fail(begin, text_.size(), "this quote is never closed");
            value += text_.substr(at_ + 1, close - at_ - 1);
            at_ = close + 1;
            if (at_ == text_.size() || text_[at_] != '\'') return true;
            value += '\'';
        }
    }

    bool read_values(Parameter& parameter) {
        const std::size_t open = at_++;
        parameter.has_parentheses = true;
        while (skip_separators()) {
            if (text_[at_] == ')') {
                parameter.end = ++at_;
                return true;
            }
            if (text_[at_] == '\'') {
                if (!read_quoted(parameter.values.emplace_back())) return false;
            } else if (may_be_unquoted(text_[at_])) {
                parameter.values.push_back(read_word());
            } else {
                return fail_at_character(true);
            }
        }
        return fail(open, text_.size(), "this parenthesis is never closed");
    }

    bool read_parameter() {
        if (!may_be_unquoted(text_[at_])) return fail_at_character(false);
        Parameter& parameter = tokens_.parameters.emplace_back();
        parameter.begin = at_;
        parameter.keyword = read_word();
        parameter.end = at_;
        if (!skip_separators() || text_[at_] != '(' || read_values(parameter)) return true;
        // Its keyword may still tell which command this is. Half-read values must raise no second mistake.
        parameter.begin = parameter.end = text_.size();
        return false;
    }

    std::string_view text_;
    std::string_view also_unquoted_;
    std::size_t at_ = 0;
    Tokens tokens_;
};

}  // namespace

Tokens tokenize(std::string_view command, std::string_view also_unquoted) {
    return Lexer{command, also_unquoted}.run();
}

std::string in_quotes(std::string_view text) {
    std::string result = "'";
    for (const char c : text) result.append(c == '\'' ? 2 : 1, c);
    return result + "'";
}

}  // namespace qm::mqsc
