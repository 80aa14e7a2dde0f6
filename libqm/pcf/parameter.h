#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace qm::pcf {

/// A value under one of IBM's numbers, such as MQIA_MAX_Q_DEPTH: an item of PCF, MQINQ or MQSET.
struct Parameter {
    /// The values are those of MQCFT_.
    enum class Type : std::int32_t {
        integer = 3,
        string = 4,
        integer_list = 5,
        string_list = 6,
        bytes = 9,
        integer_filter = 13,
        string_filter = 14,
        bytes_filter = 15,
    };

    Type type = Type::integer;
    std::int32_t id = 0;
    /// The type says which of these holds the value. Unless it is a list, that is one item.
    std::vector<std::int32_t> numbers;
    std::vector<std::string> strings;
    /// A filter's MQCFOP_.
    std::int32_t test = 0;

    static Parameter of(std::int32_t selector, std::int32_t value) {
        return {Type::integer, selector, {value}};
    }
    static Parameter of(std::int32_t selector, std::string value) {
        return {Type::string, selector, {}, {std::move(value)}};
    }

    bool operator==(const Parameter&) const = default;
};

}  // namespace qm::pcf
