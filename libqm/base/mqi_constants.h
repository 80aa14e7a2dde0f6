#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// IBM MQ's names and numbers, from mqi_constants.tsv: reasons (MQRC_, MQRCCF_), feedback (MQFB_), message
// types (MQMT_), application types (MQAT_) and persistence (MQPER_).

namespace qm {

struct MqiConstant {
    /// Held in place and not behind a pointer, so that the loader has nothing to relocate.
    char spelling[32];
    std::int32_t value;

    [[nodiscard]] constexpr std::string_view name() const { return spelling; }
};

/// Those whose names start with `prefix`, in name order.
std::span<const MqiConstant> mqi_constants(std::string_view prefix);
/// The name must be whole, and in upper case.
std::optional<std::int32_t> mqi_value(std::string_view name);

}  // namespace qm
