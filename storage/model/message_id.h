#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

namespace qm {

/// A message, correlation or group id. All zeros means "none".
///
/// An id that a manager makes is its incarnation and then a big-endian counter, so messages put together
/// have consecutive ids and only the first is stored.
struct MessageId {
    static constexpr std::size_t size = 24;
    static constexpr std::size_t counter_offset = 16;

    std::array<std::uint8_t, size> bytes{};

    [[nodiscard]] bool empty() const { return *this == MessageId{}; }
    [[nodiscard]] std::uint64_t counter() const;
    [[nodiscard]] MessageId operator+(std::uint64_t steps) const;
    /// How many steps this id lies after `earlier`, if both have one incarnation and it is not before it.
    [[nodiscard]] std::optional<std::uint64_t> steps_after(const MessageId& earlier) const;

    auto operator<=>(const MessageId&) const = default;
};

}  // namespace qm
