#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "storage/model/descriptor.h"

// The fields of a dead letter that a rule's patterns can test.

namespace qm {

/// It has either `text`, or `number` and `symbol`.
struct RuleField {
    std::string_view keyword;
    const std::string& (*text)(const Descriptor&) = nullptr;
    std::int32_t (*number)(const Descriptor&) = nullptr;
    /// The value of a name such as MQRC_Q_FULL.
    std::optional<std::int32_t> (*symbol)(std::string_view) = nullptr;
    /// One such name, for an error.
    std::string_view example;
};

std::span<const RuleField> rule_fields();

}  // namespace qm
