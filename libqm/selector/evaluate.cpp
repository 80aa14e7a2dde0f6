#include "libqm/selector/evaluate.h"

#include <algorithm>
#include <compare>
#include <optional>

#include "libqm/base/property.h"
#include "libqm/base/text.h"
#include "libqm/selector/like.h"

namespace qm::selector {
namespace {

template <class T>
bool is(const Value& value) {
    return std::holds_alternative<T>(value);
}

bool is_number(const Value& value) {
    return is<std::int64_t>(value) || is<double>(value);
}

template <class Float>
Float as_float(const Value& number) {
    const auto* whole = std::get_if<std::int64_t>(&number);
    return whole != nullptr ? static_cast<Float>(*whole) : std::get<double>(number);
}

Truth truth_of(bool holds) {
    return holds ? Truth::yes : Truth::no;
}

Truth opposite_of(Truth truth) {
    return truth == Truth::unknown ? truth : truth_of(truth == Truth::no);
}

bool satisfies(std::partial_ordering order, Operator comparison) {
    switch (comparison) {
        case Operator::equal: return std::is_eq(order);
        case Operator::less: return std::is_lt(order);
        case Operator::less_or_equal: return std::is_lteq(order);
        case Operator::greater: return std::is_gt(order);
        case Operator::greater_or_equal: return std::is_gteq(order);
        default: return std::is_neq(order);
    }
}

std::partial_ordering order_of(const Value& left, const Value& right) {
    if (is<std::int64_t>(left) && is<std::int64_t>(right))
        return std::get<std::int64_t>(left) <=> std::get<std::int64_t>(right);
    // A double would round a long id, and take its neighbours for equal.
    return as_float<long double>(left) <=> as_float<long double>(right);
}

/// Nothing if the result does not fit. `right` is not 0 for a division.
std::optional<std::int64_t> whole_result(std::int64_t left, Operator operation, std::int64_t right) {
    std::int64_t result = 0;
    bool overflows = false;
    switch (operation) {
        case Operator::plus: overflows = __builtin_add_overflow(left, right, &result); break;
        case Operator::minus: overflows = __builtin_sub_overflow(left, right, &result); break;
        case Operator::times: overflows = __builtin_mul_overflow(left, right, &result); break;
        default: return left == INT64_MIN && right == -1 ? std::nullopt : std::optional{left / right};
    }
    return overflows ? std::nullopt : std::optional{result};
}

/// Whole numbers give a whole number, unless it would overflow. Division by zero is unknown.
Value calculate(const Value& left, Operator operation, const Value& right) {
    if (!is_number(left) || !is_number(right)) return Null{};
    const auto first = as_float<double>(left);
    const auto second = as_float<double>(right);
    if (operation == Operator::divided_by && second == 0) return Null{};
    if (is<std::int64_t>(left) && is<std::int64_t>(right))
        if (const auto whole =
                whole_result(std::get<std::int64_t>(left), operation, std::get<std::int64_t>(right)))
            return *whole;
    switch (operation) {
        case Operator::plus: return first + second;
        case Operator::minus: return first - second;
        case Operator::times: return first * second;
        default: return first / second;
    }
}

class Evaluator {
public:
    Evaluator(Subject& subject, Selector::Typing typing)
        : subject_(subject), loose_(typing == Selector::Typing::loose) {}

    Truth truth(const Expression& expression) {
        using enum Expression::Kind;
        const std::vector<Expression>& operands = expression.operands;
        switch (expression.kind) {
            case all_of: return until(Truth::no, operands);
            case any_of: return until(Truth::yes, operands);
            case negation: return opposite_of(truth(operands[0]));
            case comparison: return compare(value(operands[0]), expression.operators[0], value(operands[1]));
            case between:
            case outside: return test_range(expression);
            case in: return test_list(operands);
            case like: return test_pattern(value(operands[0]), expression.given.value);
            case is_null: return truth_of(is<Null>(value(operands[0])));
            default: return compare(value(expression), Operator::equal, true);
        }
    }

private:
    Value value(const Expression& expression) {
        using enum Expression::Kind;
        switch (expression.kind) {
            case literal: return is<Null>(expression.number) ? value_of(expression.given) : expression.number;
            case property: return property_value(expression.given.name);
            case field: return expression.field->read(subject_);
            case arithmetic: return work_out(expression);
            default: break;
        }
        const Truth result = truth(expression);
        return result == Truth::unknown ? Value{} : result == Truth::yes;
    }

    [[nodiscard]] Value property_value(std::string_view path) const {
        const Property* found = find_property(subject_.descriptor.properties, path);
        return found != nullptr ? value_of(*found) : Value{};
    }

    Value work_out(const Expression& expression) {
        Value result = as_number(value(expression.operands[0]));
        for (std::size_t i = 1; i < expression.operands.size(); ++i)
            result = calculate(result, expression.operators[i - 1], as_number(value(expression.operands[i])));
        return result;
    }

    /// AND or OR: the first operand that is `decisive` decides.
    Truth until(Truth decisive, const std::vector<Expression>& operands) {
        Truth result = opposite_of(decisive);
        for (const Expression& operand : operands) {
            const Truth part = truth(operand);
            if (part == decisive) return part;
            if (part == Truth::unknown) result = part;
        }
        return result;
    }

    Truth test_range(const Expression& range) {
        const Value tested = value(range.operands[0]);
        const Value low = value(range.operands[1]);
        const Value high = value(range.operands[2]);
        if (range.kind == Expression::Kind::outside)
            return std::max(compare(tested, Operator::less, low), compare(tested, Operator::greater, high));
        return std::min(compare(tested, Operator::greater_or_equal, low),
                        compare(tested, Operator::less_or_equal, high));
    }

    Truth test_list(const std::vector<Expression>& operands) {
        const Value tested = value(operands[0]);
        if (is<Null>(tested)) return Truth::unknown;
        return truth_of(std::any_of(operands.begin() + 1, operands.end(), [&](const Expression& listed) {
            return compare(tested, Operator::equal, value(listed)) == Truth::yes;
        }));
    }

    static Truth test_pattern(const Value& tested, std::string_view pattern) {
        if (is<Null>(tested)) return Truth::unknown;
        return truth_of(is<Text>(tested) && is_like(std::get<Text>(tested), pattern));
    }

    /// Any comparison of unlike types is false, and only numbers have an order.
    [[nodiscard]] Truth compare(Value left, Operator comparison, Value right) const {
        if (is<Null>(left) || is<Null>(right)) return Truth::unknown;
        const bool orders = comparison != Operator::equal && comparison != Operator::not_equal;
        if (orders || is_number(left) || is_number(right)) {
            left = as_number(left);
            right = as_number(right);
            return truth_of(is_number(left) && is_number(right) &&
                            satisfies(order_of(left, right), comparison));
        }
        if (is<bool>(left)) right = as_boolean(right);
        if (is<bool>(right)) left = as_boolean(left);
        return truth_of(left.index() == right.index() && (left == right) == (comparison == Operator::equal));
    }

    [[nodiscard]] Value as_number(const Value& given) const {
        return loose_ && is<Text>(given) ? number_in(std::get<Text>(given)) : given;
    }

    [[nodiscard]] Value as_boolean(const Value& given) const {
        if (!loose_ || !is<Text>(given)) return given;
        const std::string word = to_lower(std::get<Text>(given));
        return word == "true" || word == "false" ? word == "true" : given;
    }

    Subject& subject_;
    bool loose_;
};

}  // namespace

Truth evaluate(const Expression& condition, Subject& subject, Selector::Typing typing) {
    return Evaluator{subject, typing}.truth(condition);
}

}  // namespace qm::selector
