#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

#include "storage/sql/database.h"

// Every row has a checksum of its content and of its key, so one that damage has moved fails too.
namespace qm::storage {

/// Of integers and bytes, in order.
template <class... Parts>
std::int64_t checksum_of(const Parts&... parts) {
    XXH64_hash_t hash = 0;
    const auto add = [&]<class Part>(const Part& part) {
        if constexpr (std::is_integral_v<Part>) {
            const std::int64_t number = part;
            hash = XXH3_64bits_withSeed(&number, sizeof number, hash);
        } else {
            hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
        }
    };
    (add(parts), ...);
    return static_cast<std::int64_t>(hash);
}

/// For a row that is found by name. Its upper half covers the name alone, so that a search which finds
/// nothing can tell whether a damaged name has misled it.
struct NamedChecksum {
    static constexpr std::int64_t lower_half = 0xffff'ffff;

    std::int64_t name = 0;
    std::int64_t content = 0;

    [[nodiscard]] std::int64_t value() const { return name ^ (content & lower_half); }
    [[nodiscard]] bool covers_name(const Database& database, std::int64_t stored) const {
        return database.format() == 1 || (stored | lower_half) == (name | lower_half);
    }
    [[nodiscard]] bool covers_all(const Database& database, std::int64_t stored) const {
        return database.format() == 1 || stored == value();
    }
};

}  // namespace qm::storage
