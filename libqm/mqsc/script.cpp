#include "libqm/mqsc/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/types.h"

namespace qm::mqsc {
namespace {

constexpr std::string_view blanks = " \t";
constexpr std::string_view keyword_letters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
constexpr std::size_t nowhere = std::string_view::npos;

const std::vector<std::string>& secret_keywords() {
    static const auto keywords = [] {
        std::vector<std::string> names;
        for (const TypeInfo& info : object_types())
            for (const Attribute& attribute : attributes_of(info.object_class))
                if (attribute.kind == Attribute::Kind::secret &&
                    std::ranges::count(names, attribute.name) == 0)
                    names.emplace_back(attribute.name);
        return names;
    }();
    return keywords;
}

/// Overwrites the value in the parentheses that open at `open`, unless it is blank.
void hide_value(std::string& text, std::size_t open, bool quotes_pair_up) {
    std::size_t end = open + 1;
    for (bool quoted = !quotes_pair_up; end < text.size() && (quoted || text[end] != ')'); ++end)
        if (text[end] == '\'' && quotes_pair_up) quoted = !quoted;
    const std::size_t first = text.find_first_not_of(" \t'", open + 1);
    if (first >= end) return;
    std::size_t begin = text.find_first_not_of(blanks, open + 1);
    end = text.find_last_not_of(blanks, end - 1) + 1;
    if (text[begin] == '\'' && text[end - 1] == '\'' && quotes_pair_up) {
        ++begin;
        --end;
    }
    text.replace(begin, end - begin, end - begin, '*');
}

/// Overwrites a value that starts at `begin` and lacks its parentheses. Its quotes stay.
void hide_bare_value(std::string& text, std::size_t begin, bool quotes_pair_up) {
    const char quote = text[begin] == '"' ? '"' : '\'';
    bool quoted = false;
    for (std::size_t at = begin; at < text.size(); ++at) {
        if (quotes_pair_up && !quoted && blanks.find(text[at]) != nowhere) return;
        if (text[at] == quote) quoted = !quoted;
        if (text[at] != quote && text[at] != '\'') text[at] = '*';
    }
}

bool names_open_attribute(std::string_view word) {
    return std::ranges::any_of(object_types(), [&](const TypeInfo& info) {
        const Attribute* attribute = find_attribute(info.type, word);
        return attribute != nullptr && attribute->kind != Attribute::Kind::secret;
    });
}

/// Whether the word, in upper case, is a secret's keyword or a slip for one.
bool may_name_secret(const std::string& word) {
    return word.starts_with("PASSW") || word.ends_with("PWD") ||
           (nearest(word, secret_keywords()) && !names_open_attribute(word)) ||
           std::ranges::any_of(secret_keywords(),
                               [&](const auto& keyword) { return word.ends_with(keyword); });
}

/// Whether a word without quotes after a secret's keyword is its value. In a comment it is prose, and in a
/// DISPLAY another attribute.
enum class BareWords { shown, hidden };

/// Where quotes do not pair up, nothing tells a keyword from text, so all that may be secret is hidden.
void hide_secrets(std::string& text, BareWords bare_words = BareWords::shown) {
    const bool quotes_pair_up = std::ranges::count(text, '\'') % 2 == 0;
    bool quoted = false;
    bool in_parentheses = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\'' && quotes_pair_up) quoted = !quoted;
        if (quoted) continue;
        if (text[at] == '(' || text[at] == ')') in_parentheses = text[at] == '(' && quotes_pair_up;
        const std::size_t end = text.find_first_not_of(keyword_letters, at);
        if (end == at) continue;
        const std::size_t value = text.find_first_not_of(" \t,=:", end);
        if (value == nowhere) return;
        const bool secret = may_name_secret(to_upper(text.substr(at, end - at)));
        at = end - 1;
        if (!secret) continue;
        const std::size_t after = text.find_first_not_of(keyword_letters, value);
        const bool opens = after != nowhere && text[after] == '(';
        const bool has_quotes = value > end && (text[value] == '\'' || text[value] == '"');
        if (text[value] == '(') {
            hide_value(text, value, quotes_pair_up);
        } else if (!in_parentheses && !opens && (has_quotes || bare_words == BareWords::hidden)) {
            hide_bare_value(text, value, quotes_pair_up);
        }
    }
}

void hide_secrets(Statement& statement) {
    const std::size_t verb = std::min(statement.text.find_first_not_of(blanks), statement.text.size());
    const bool displays = to_upper(statement.text.substr(verb, 3)) == "DIS";
    hide_secrets(statement.text, displays ? BareWords::shown : BareWords::hidden);
    std::size_t end = statement.text.size();
    for (auto piece = statement.pieces.rbegin(); piece != statement.pieces.rend(); ++piece) {
        const std::size_t length = end - piece->offset;
        std::string& line = statement.lines[piece->line];
        std::string tail = line.substr(piece->column + length);
        hide_secrets(tail);
        line.replace(piece->column, nowhere, statement.text.substr(piece->offset, length) + tail);
        end = piece->offset;
    }
}

bool is_end_word(std::string_view text) {
    const std::string word = to_upper(text.substr(0, text.find_last_not_of(blanks) + 1));
    return word == "END" || word == "EXIT" || word == "QUIT";
}

}  // namespace

Place Statement::place(std::size_t offset) const {
    const auto after = std::ranges::upper_bound(pieces, offset, {}, &Piece::offset);
    if (after == pieces.begin()) return {first_line, 1};
    const Piece& piece = *(after - 1);
    return {first_line + piece.line, piece.column + (offset - piece.offset) + 1};
}

void ScriptReader::feed(std::string_view line) {
    for (std::size_t end = 0; end != nowhere && !ended_; line.remove_prefix(end + 1)) {
        end = line.find('\r');
        take_line(line.substr(0, end));
    }
}

void ScriptReader::finish() {
    if (continuation_ != 0) {
        if (open_.defect.empty())
            open_.defect =
                fmt::format("the script ends where {} says that the command goes on", continuation_);
        close_command();
    }
    ended_ = true;
}

void ScriptReader::take_line(std::string_view line) {
    ++lines_read_;
    // Scripts that were joined with cat keep a byte-order mark each.
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    if (continuation_ == 0 && line.starts_with(own_command_prefix) &&
        line.substr(own_command_prefix.size()).starts_with("SET "))
        return add_command_line(line, own_command_prefix.size());
    const std::size_t first = line.find_first_not_of(blanks);
    // Inside a command an indented asterisk may be a generic name. Between commands it can only be a comment.
    const bool comment = first != nowhere && line[first] == '*' && (first == 0 || continuation_ == 0);
    if (first == nowhere || comment || (continuation_ == 0 && line.substr(first) == ";")) {
        add_remark(line);
    } else {
        add_command_line(line);
    }
}

void ScriptReader::add_remark(std::string_view line) {
    std::string shown{line};
    hide_secrets(shown);
    if (continuation_ != 0) {
        keep(shown);
    } else {
        ready_.push_back(
            {.kind = Statement::Kind::remark, .first_line = lines_read_, .lines = {std::move(shown)}});
    }
}

void ScriptReader::add_command_line(std::string_view line, std::size_t from) {
    if (continuation_ == 0) open_.first_line = lines_read_;
    const std::size_t start = continuation_ == '-' ? 0 : line.find_first_not_of(blanks, from);
    std::size_t end = start;
    for (; end < line.size() && (in_quotes_ || line[end] != ';'); ++end)
        if (line[end] == '\'') in_quotes_ = !in_quotes_;
    continuation_ = 0;
    if (end < line.size()) {
        const std::size_t tail = line.find_first_not_of(" \t;", end);
        open_.has_ignored_tail = tail != nowhere && line[tail] != '*';
    } else {
        end = line.find_last_not_of(blanks) + 1;
        if (line[end - 1] == '+' || line[end - 1] == '-') continuation_ = line[--end];
    }
    if (keep(line)) {
        open_.pieces.push_back({open_.text.size(), open_.lines.size() - 1, start});
        open_.text += line.substr(start, end - start);
    }
    if (continuation_ == 0) close_command();
}

bool ScriptReader::keep(std::string_view line) {
    open_bytes_ += line.size() + 1;
    if (open_bytes_ > longest_command) {
        open_.defect = fmt::format("the command is longer than the limit of {} bytes", longest_command);
        if (open_.lines.empty()) open_.lines.emplace_back("...");
        return false;
    }
    open_.lines.emplace_back(line);
    return true;
}

void ScriptReader::close_command() {
    hide_secrets(open_);
    open_.number = ++commands_read_;
    if (is_end_word(open_.text)) {
        open_.kind = Statement::Kind::end;
        ended_ = true;
    }
    ready_.push_back(std::exchange(open_, {}));
    open_bytes_ = 0;
    continuation_ = 0;
    in_quotes_ = false;
}

}  // namespace qm::mqsc
