#pragma once

#include <vector>

#include "libqm/selector/fields.h"

namespace qm::selector {

enum class Operator {
    equal,
    not_equal,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    plus,
    minus,
    times,
    divided_by,
};

/// A selector, or a part of one. A run of one operator is a single node, so that only nesting adds depth.
struct Expression {
    enum class Kind {
        literal,     ///< The value of `given`.
        property,    ///< The one whose path is `given.name`.
        field,       ///< `field`.
        arithmetic,  ///< The operands from left to right, with the `operators` between them.
        comparison,  ///< Two operands, and one operator.
        between,     ///< The first operand lies from the second to the third.
        outside,     ///< NOT BETWEEN, which is no negation: both are false of text.
        in,          ///< The first operand equals one of the others.
        like,        ///< The operand matches the pattern in `given.value`: see like.h.
        is_null,
        negation,
        all_of,
        any_of,
    };

    Kind kind;
    /// Where it starts in the selector's text, in bytes.
    std::size_t offset = 0;
    std::vector<Expression> operands = {};
    std::vector<Operator> operators = {};
    Property given = {};
    /// A literal that is a number, read once.
    Value number = {};
    const Field* field = nullptr;
};

}  // namespace qm::selector
