#include "libqm/selector/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "libqm/base/error.h"
#include "libqm/base/excerpt.h"
#include "libqm/base/text.h"
#include "libqm/selector/like.h"

namespace qm::selector {
namespace {

constexpr std::array<std::string_view, 11> keywords{"AND",  "BETWEEN", "ESCAPE", "FALSE", "IN",  "IS",
                                                    "LIKE", "NOT",     "NULL",   "OR",    "TRUE"};
/// Each comes before any that it starts with.
constexpr std::array<std::string_view, 13> symbols{"<>", "<=", ">=", "<", ">", "=", "+",
                                                   "-",  "*",  "/",  "(", ")", ","};

struct ForeignSymbol {
    std::string_view symbol, cure;
};
constexpr std::array<ForeignSymbol, 9> foreign_symbols{{
    {"==", "Write = for equality."},
    {"!=", "Write <> for inequality."},
    {"&&", "Write AND."},
    {"||", "Write OR."},
    {"!", "Write NOT."},
    {"\u2018", "Put text in plain single quotes."},
    {"\u2019", "Put text in plain single quotes."},
    {"\u201c", "Put text in plain single quotes."},
    {"\u00a0", "It is a no-break space: type a plain one."},
}};

bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/// Any character beyond ASCII counts as a letter.
bool starts_name(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_' || character == '$' || static_cast<unsigned char>(character) >= 0x80;
}

bool continues_name(char character) {
    return starts_name(character) || is_digit(character) || character == '.';
}

bool starts_hex(std::string_view text) {
    return text.starts_with("0x") || text.starts_with("0X");
}

std::size_t characters_in(std::string_view text) {
    std::size_t count = 0;
    for (; !text.empty(); ++count) text.remove_prefix(character_size(text));
    return count;
}

}  // namespace

Token Lexer::next() {
    read_while(is_space);
    const std::size_t start = at_;
    Token token = read();
    token.offset = start;
    token.end = at_;
    return token;
}

Token Lexer::read() {
    const std::string_view text = rest();
    if (text.empty()) return {};
    for (const auto& [symbol, cure] : foreign_symbols)
        if (text.starts_with(symbol)) refuse(at_, fmt::format("'{}' has no meaning", symbol), cure);
    if (text.front() == '\'') return {Token::Kind::text, read_quoted('\'')};
    if (text.front() == '[') return {Token::Kind::name, read_quoted(']')};
    if (text.front() == '"' || (starts_hex(text) && text.substr(2).starts_with('"'))) return read_bytes();
    if (is_digit(text.front()) || (text.size() > 1 && text.front() == '.' && is_digit(text[1])))
        return read_number();
    return starts_name(text.front()) ? read_name() : read_symbol();
}

Token Lexer::read_name() {
    const std::string_view name = read_while(continues_name);
    std::string upper = to_upper(name);
    if (std::ranges::count(keywords, upper) > 0) return {Token::Kind::word, std::move(upper)};
    return {Token::Kind::name, std::string{name}};
}

/// It takes any letters that follow too, so that 5kg is one mistake.
Token Lexer::read_number() {
    std::string digits{read_while(continues_name)};
    const bool hex = starts_hex(digits);
    const bool wants_exponent = !hex && (digits.ends_with('e') || digits.ends_with('E'));
    if (wants_exponent && (rest().starts_with('+') || rest().starts_with('-'))) {
        digits += selector_[at_++];
        digits += read_while(continues_name);
    }
    constexpr std::size_t longest_hex_number = std::string_view{"0x"}.size() + 16;
    if (hex && digits.size() > longest_hex_number && from_hex(std::string_view{digits}.substr(2)))
        return {Token::Kind::bytes, to_lower(digits).substr(2)};
    return {Token::Kind::number, std::move(digits)};
}

/// "0x2f1c" or 0x"2f1c".
Token Lexer::read_bytes() {
    const std::size_t start = at_;
    const bool prefix_outside = starts_hex(rest());
    if (prefix_outside) at_ += 2;
    const std::string quoted = read_quoted('"');
    if (!prefix_outside && !starts_hex(quoted))
        refuse(start, "double quotes are only for bytes, such as \"0x2f1c\"",
               "Put text in single quotes, and an unusual name in square brackets.");
    const std::string_view digits = std::string_view{quoted}.substr(prefix_outside ? 0 : 2);
    if (digits.empty() || !from_hex(digits)) refuse(start, "bytes must be pairs of hex digits");
    return {Token::Kind::bytes, to_lower(digits)};
}

Token Lexer::read_symbol() {
    for (const std::string_view symbol : symbols) {
        if (!rest().starts_with(symbol)) continue;
        at_ += symbol.size();
        return {Token::Kind::word, std::string{symbol}};
    }
    refuse(at_, fmt::format("'{}' has no meaning", printable(rest().substr(0, 1))),
           "Put text in single quotes, and an unusual name in square brackets.");
}

std::string Lexer::read_quoted(char closer) {
    const std::size_t start = at_++;
    for (std::string inside;; inside += selector_[at_++]) {
        const std::size_t end = selector_.find(closer, at_);
        if (end == std::string_view::npos) refuse(start, fmt::format("the closing {} is missing", closer));
        inside += selector_.substr(at_, end - at_);
        at_ = end + 1;
        if (!rest().starts_with(closer)) return inside;
    }
}

std::string_view Lexer::read_while(bool (*belongs)(char)) {
    const std::string_view text = rest();
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
    at_ += length;
    return text.substr(0, length);
}

void Lexer::refuse(std::size_t offset, std::string_view problem, std::string_view cure) const {
    constexpr std::size_t context = 50;
    const std::size_t column = characters_in(selector_.substr(0, offset)) + 1;
    std::string_view before = selector_.substr(0, offset);
    while (before.size() > context) before.remove_prefix(character_size(before));
    const std::string lead = (before.size() < offset ? "..." : "") + printable(before);
    throw Error{Reason::selector_syntax_error, fmt::format("column {} of the selector: {}", column, problem),
                fmt::format("{}{}\n  {}^{}{}", lead, printable(excerpt(selector_.substr(offset), context)),
                            std::string(characters_in(lead), ' '), cure.empty() ? "" : "\n  ", cure)};
}

}  // namespace qm::selector
