#pragma once

#include <endian.h>

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <optional>

namespace qm {

/// A message, correlation or group id. All zeros means "none".
///
/// An id that a manager makes is the name of a series and then a big-endian counter, so messages put together
/// have consecutive ids and only the first is stored.
struct MessageId {
    static constexpr std::size_t size = 24;
    static constexpr std::size_t counter_offset = 16;

    std::array<std::uint8_t, size> bytes{};

    [[nodiscard]] bool empty() const { return *this == MessageId{}; }
    [[nodiscard]] std::uint64_t counter() const {
        std::uint64_t big_endian = 0;
        std::memcpy(&big_endian, &bytes[counter_offset], sizeof big_endian);
        return be64toh(big_endian);
    }
    [[nodiscard]] MessageId operator+(std::uint64_t steps) const {
        MessageId later = *this;
        const std::uint64_t big_endian = htobe64(counter() + steps);
        std::memcpy(&later.bytes[counter_offset], &big_endian, sizeof big_endian);
        return later;
    }
    /// How many steps this id lies after `earlier`, if both are of one series and it is not before it.
    [[nodiscard]] std::optional<std::uint64_t> steps_after(const MessageId& earlier) const {
        if (std::memcmp(bytes.data(), earlier.bytes.data(), counter_offset) != 0 ||
            counter() < earlier.counter())
            return std::nullopt;
        return counter() - earlier.counter();
    }

    auto operator<=>(const MessageId&) const = default;
};

}  // namespace qm
