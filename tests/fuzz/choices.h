#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace qm::fuzz {

/// Reads an input as a series of choices, so that any bytes describe something. Past its end, each choice is
/// the first.
class Choices {
public:
    explicit Choices(std::string_view input) : rest_(input) {}

    [[nodiscard]] bool are_spent() const { return rest_.empty(); }

    /// At most `count` bytes.
    std::string_view bytes(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// It takes only as many bytes as `bound` needs.
    std::uint64_t below(std::uint64_t bound) {
        std::uint64_t number = 0;
        for (std::uint64_t most = bound - 1; most > 0 && !are_spent(); most >>= 8)
            number = number << 8 | static_cast<std::uint8_t>(bytes(1).front());
        return number % bound;
    }

    /// False past the end.
    bool one_in(std::uint64_t count) { return below(count) == count - 1; }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

private:
    std::string_view rest_;
};

}  // namespace qm::fuzz
