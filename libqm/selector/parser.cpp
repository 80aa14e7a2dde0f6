// The grammar, from the loosest binding to the tightest:
//
//     condition   = conjunction {OR conjunction}
//     conjunction = negation {AND negation}
//     negation    = NOT negation | predicate
//     predicate   = sum [comparator sum | [NOT] BETWEEN sum AND sum | [NOT] IN (literal {, literal})
//                        | [NOT] LIKE text [ESCAPE text] | IS [NOT] NULL]
//     sum         = product {(+ | -) product}
//     product     = factor {(* | /) factor}
//     factor      = (+ | -) factor | literal | name | (condition)

#include "libqm/selector/parser.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <utility>

#include "libqm/base/excerpt.h"
#include "libqm/base/property.h"
#include "libqm/base/text.h"
#include "libqm/selector/lexer.h"
#include "libqm/selector/like.h"
#include "libqm/selector/selector.h"

namespace qm::selector {
namespace {

using Kind = Expression::Kind;

struct Spelling {
    std::string_view word;
    Operator meaning;
};
constexpr std::array<Spelling, 6> comparators{{{"=", Operator::equal},
                                               {"<>", Operator::not_equal},
                                               {"<", Operator::less},
                                               {"<=", Operator::less_or_equal},
                                               {">", Operator::greater},
                                               {">=", Operator::greater_or_equal}}};
constexpr std::array<Spelling, 2> signs{{{"+", Operator::plus}, {"-", Operator::minus}}};
constexpr std::array<Spelling, 2> multipliers{{{"*", Operator::times}, {"/", Operator::divided_by}}};

/// What an expression comes to, as far as that is known without a message.
enum class Yield { anything, condition, number, text, bytes };

Yield yield_of(const Expression& expression) {
    if (expression.kind == Kind::property || expression.kind == Kind::field) return Yield::anything;
    if (expression.kind == Kind::arithmetic) return Yield::number;
    if (expression.kind != Kind::literal) return Yield::condition;
    switch (expression.given.type) {
        case PropertyType::boolean: return Yield::condition;
        case PropertyType::text: return Yield::text;
        case PropertyType::bytes: return Yield::bytes;
        default: return Yield::number;
    }
}

/// A number in Java's syntax, in lower case: 57, 57l, 0x39, 071, 5.7e1, 57.f. Null if it is none, or too
/// large.
Value java_number(std::string_view digits, bool negative) {
    const bool hex = digits.starts_with("0x");
    if (!hex && digits.find_first_of(".efd") != std::string_view::npos) {
        if (digits.ends_with('f') || digits.ends_with('d')) digits.remove_suffix(1);
        const auto real = parse_float(digits);
        return real ? Value{negative ? -*real : *real} : Value{};
    }
    if (digits.ends_with('l')) digits.remove_suffix(1);
    const int base = hex ? 16 : digits.starts_with('0') ? 8 : 10;
    const std::string number = (negative ? "-" : "") + std::string{digits.substr(hex ? 2 : 0)};
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), whole, base);
    return error == std::errc{} && end == number.data() + number.size() ? Value{whole} : Value{};
}

Expression number_literal(std::size_t offset, const Value& number) {
    return {
        .kind = Kind::literal, .offset = offset, .given = {.type = PropertyType::int64}, .number = number};
}

Expression applied_to(Kind kind, Expression operand) {
    Expression expression{kind, operand.offset};
    expression.operands.push_back(std::move(operand));
    return expression;
}

void conform_literals(std::vector<Expression>& operands) {
    const auto named = std::ranges::find(operands, Kind::field, &Expression::kind);
    if (named == operands.end()) return;
    for (Expression& operand : operands)
        if (operand.kind == Kind::literal) named->field->conform(operand.given);
}

class Parser {
public:
    explicit Parser(std::string_view selector) : selector_(selector), lexer_(selector) {}

    Expression whole() {
        if (selector_.size() > Selector::max_length)
            lexer_.refuse(Selector::max_length,
                          fmt::format("a selector may have at most {} bytes", Selector::max_length));
        advance();
        Expression expression = condition();
        if (next_.kind != Token::Kind::end) refuse_next("AND, OR or the end");
        return require(Yield::condition, std::move(expression));
    }

private:
    using Rule = Expression (Parser::*)();

    Expression condition() { return joined("OR", Kind::any_of, &Parser::conjunction); }
    Expression conjunction() { return joined("AND", Kind::all_of, &Parser::negation); }
    Expression sum() { return chained(signs, &Parser::product); }
    Expression product() { return chained(multipliers, &Parser::factor); }

    Expression joined(std::string_view word, Kind kind, Rule part) {
        Expression first = (this->*part)();
        if (!is_next(word)) return first;
        Expression all = applied_to(kind, require(Yield::condition, std::move(first)));
        while (take(word)) all.operands.push_back(require(Yield::condition, (this->*part)()));
        return all;
    }

    Expression chained(std::span<const Spelling> operators, Rule part) {
        Expression first = (this->*part)();
        auto operation = take_one_of(operators);
        if (!operation) return first;
        Expression all = applied_to(Kind::arithmetic, require(Yield::number, std::move(first)));
        for (; operation; operation = take_one_of(operators)) {
            all.operators.push_back(*operation);
            all.operands.push_back(require(Yield::number, (this->*part)()));
        }
        return all;
    }

    Expression nested(Rule part) {
        if (++depth_ > Selector::max_nesting)
            lexer_.refuse(next_.offset,
                          fmt::format("a selector may nest at most {} deep", Selector::max_nesting));
        Expression expression = (this->*part)();
        --depth_;
        return expression;
    }

    Expression negation() {
        if (!take("NOT")) return predicate();
        return applied_to(Kind::negation, require(Yield::condition, nested(&Parser::negation)));
    }

    Expression predicate() {
        Expression tested = sum();
        if (const auto comparator = take_one_of(comparators))
            return comparison(std::move(tested), *comparator);
        const bool asks_for_null = take("IS");
        const bool negated = take("NOT");
        if (asks_for_null) {
            expect("NULL");
            tested = applied_to(Kind::is_null, std::move(tested));
        } else if (take("BETWEEN")) {
            return range(negated ? Kind::outside : Kind::between, std::move(tested));
        } else if (take("IN")) {
            tested = list(std::move(tested));
        } else if (take("LIKE")) {
            tested = pattern(std::move(tested));
        } else if (negated) {
            refuse_next("BETWEEN, IN or LIKE");
        }
        if (negated) return applied_to(Kind::negation, std::move(tested));
        return tested;
    }

    Expression comparison(Expression left, Operator comparator) {
        Expression both = applied_to(Kind::comparison, std::move(left));
        both.operators.push_back(comparator);
        both.operands.push_back(sum());
        if (comparator != Operator::equal && comparator != Operator::not_equal)
            for (const Expression& operand : both.operands) check(Yield::number, operand);
        conform_literals(both.operands);
        return both;
    }

    Expression range(Kind kind, Expression tested) {
        Expression all = applied_to(kind, require(Yield::number, std::move(tested)));
        all.operands.push_back(require(Yield::number, sum()));
        expect("AND");
        all.operands.push_back(require(Yield::number, sum()));
        return all;
    }

    Expression list(Expression tested) {
        Expression all = applied_to(Kind::in, std::move(tested));
        expect("(");
        do {
            const Expression& listed = all.operands.emplace_back(factor());
            if (listed.kind != Kind::literal)
                lexer_.refuse(listed.offset, "a list holds only literals", "Put text in single quotes.");
        } while (take(","));
        expect(")");
        conform_literals(all.operands);
        return all;
    }

    Expression pattern(Expression tested) {
        Expression like = applied_to(Kind::like, require(Yield::text, std::move(tested)));
        const Token given = expect_text("a pattern in single quotes");
        Token escape;
        if (take("ESCAPE")) {
            escape = expect_text("a character in single quotes");
            if (escape.value.empty() || character_size(escape.value) != escape.value.size())
                lexer_.refuse(escape.offset, "the escape must be one character");
        }
        auto standard = standard_pattern(given.value, escape.value);
        if (!standard) lexer_.refuse(given.offset, "the pattern ends with its escape character");
        like.given.value = std::move(*standard);
        return like;
    }

    Expression factor() {
        const std::size_t offset = next_.offset;
        if (const auto sign = take_one_of(signs)) return signed_factor(offset, *sign);
        if (take("(")) {
            Expression inner = nested(&Parser::condition);
            expect(")");
            return inner;
        }
        if (is_next("TRUE") || is_next("FALSE")) return literal(PropertyType::boolean);
        if (is_next("NULL")) lexer_.refuse(offset, "NULL is not a value", "Write IS NULL or IS NOT NULL.");
        switch (next_.kind) {
            case Token::Kind::name: return name();
            case Token::Kind::number: return number(offset, false);
            case Token::Kind::text: return literal(PropertyType::text);
            case Token::Kind::bytes: return literal(PropertyType::bytes);
            default: refuse_next("a name or a value");
        }
    }

    /// A sign belongs to the number that follows it, since the lowest integer has no opposite.
    Expression signed_factor(std::size_t offset, Operator sign) {
        if (next_.kind == Token::Kind::number) return number(offset, sign == Operator::minus);
        Expression all = applied_to(Kind::arithmetic, number_literal(offset, std::int64_t{0}));
        all.operators.push_back(sign);
        all.operands.push_back(require(Yield::number, nested(&Parser::factor)));
        return all;
    }

    Expression literal(PropertyType type) {
        Token token = advance();
        if (type == PropertyType::boolean) token.value = to_lower(token.value);
        return {.kind = Kind::literal, .offset = token.offset, .given = {{}, std::move(token.value), type}};
    }

    Expression number(std::size_t offset, bool negative) {
        const Value value = java_number(to_lower(next_.value), negative);
        if (std::holds_alternative<Null>(value))
            lexer_.refuse(offset, fmt::format("{} is not a number, or is out of range", spelling()),
                          "Put text in single quotes. A whole number that starts with 0 is octal.");
        advance();
        return number_literal(offset, value);
    }

    Expression name() {
        const Field* field = find_field(next_.value);
        if (field == nullptr && is_field_name(next_.value)) {
            const auto guess = nearest_field(next_.value);
            lexer_.refuse(next_.offset, fmt::format("{} is not a field of a descriptor", spelling()),
                          guess ? fmt::format("Did you mean {}?", *guess) : "");
        }
        const Token token = advance();
        if (field != nullptr) return {.kind = Kind::field, .offset = token.offset, .field = field};
        return {.kind = Kind::property,
                .offset = token.offset,
                .given = {std::string{property_path(token.value)}}};
    }

    void check(Yield wanted, const Expression& expression) const {
        constexpr std::array names{"", "a condition", "a number", "text", "bytes"};
        const Yield found = yield_of(expression);
        if (found == wanted || found == Yield::anything) return;
        lexer_.refuse(expression.offset,
                      fmt::format("expected {}, not {}", names[static_cast<std::size_t>(wanted)],
                                  names[static_cast<std::size_t>(found)]),
                      found == Yield::text && wanted == Yield::number
                          ? "Write a number without quotes. Text takes only =, <>, IN and LIKE."
                          : "");
    }

    [[nodiscard]] Expression require(Yield wanted, Expression expression) const {
        check(wanted, expression);
        return expression;
    }

    Token advance() { return std::exchange(next_, lexer_.next()); }

    [[nodiscard]] bool is_next(std::string_view word) const {
        return next_.kind == Token::Kind::word && next_.value == word;
    }

    bool take(std::string_view word) {
        if (!is_next(word)) return false;
        advance();
        return true;
    }

    std::optional<Operator> take_one_of(std::span<const Spelling> operators) {
        for (const auto& [word, meaning] : operators)
            if (take(word)) return meaning;
        return std::nullopt;
    }

    void expect(std::string_view word) {
        if (!take(word)) refuse_next(word);
    }

    Token expect_text(std::string_view what) {
        if (next_.kind != Token::Kind::text) refuse_next(what);
        return advance();
    }

    /// The next token, as it was written.
    [[nodiscard]] std::string spelling() const {
        if (next_.kind == Token::Kind::end) return "the end";
        return printable(excerpt(selector_.substr(next_.offset, next_.end - next_.offset), 40));
    }

    [[noreturn]] void refuse_next(std::string_view wanted) const {
        lexer_.refuse(next_.offset, fmt::format("expected {}, not {}", wanted, spelling()));
    }

    std::string_view selector_;
    Lexer lexer_;
    Token next_;
    std::size_t depth_ = 0;
};

}  // namespace

Expression parse(std::string_view selector) {
    return Parser{selector}.whole();
}

}  // namespace qm::selector
