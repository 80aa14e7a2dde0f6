#pragma once

#include <string_view>

#include "libqm/selector/expression.h"

namespace qm::selector {

/// Throws Error (2459) for a mistake in the grammar, a value that can never suit its place, or a selector
/// that is too long or too deep.
Expression parse(std::string_view selector);

}  // namespace qm::selector
