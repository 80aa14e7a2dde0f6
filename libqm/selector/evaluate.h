#pragma once

#include "libqm/selector/expression.h"
#include "libqm/selector/selector.h"

namespace qm::selector {

/// SQL's three values. In this order, AND is the least of its operands, and OR the greatest.
enum class Truth { no, unknown, yes };

Truth evaluate(const Expression& condition, Subject& subject, Selector::Typing typing);

}  // namespace qm::selector
