#pragma once

#include "storage/codec.h"

namespace qm::storage {

/// Calls `visit` with a descriptor, or a part of one, and with all that it holds at any depth.
template <class T>
void visit_members(const T& value, const auto& visit) {
    visit(value);
    if constexpr (codec::is_a<T, std::optional>) {
        if (value) visit_members(*value, visit);
    } else if constexpr (codec::is_a<T, std::vector>) {
        for (const auto& item : value) visit_members(item, visit);
    } else if constexpr (std::is_aggregate_v<T> && !std::is_same_v<T, MessageId>) {
        auto field = [&](int /*number*/, auto member) { visit_members(value.*member, visit); };
        T::fields(field);
    }
}

}  // namespace qm::storage
