#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "storage/model/descriptor.h"

namespace qm::selector {

/// What is missing, as SQL's NULL.
using Null = std::monostate;
using Text = std::string_view;
struct Bytes {
    /// In lower case.
    std::string_view hex;

    bool operator==(const Bytes&) const = default;
};

/// What a part of a selector comes to. It refers to the selector or the message, and owns nothing.
using Value = std::variant<Null, bool, std::int64_t, double, Text, Bytes>;

Value value_of(const Property& property);
/// The decimal number that the whole text is, or Null.
Value number_in(Text text);

}  // namespace qm::selector
