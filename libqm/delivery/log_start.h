#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "storage/model/time.h"

namespace qm {

/// Where to start reading a topic's log.
struct LogStart {
    /// The oldest message that is still within the validity period.
    struct Oldest {};
    /// The first message that is published from now on.
    struct Next {};

    std::variant<Oldest, Next, std::int64_t, Time> place;

    /// `min`, `max`, an offset, or a time in RFC 3339. Throws Error (usage).
    static LogStart parse(std::string_view text);
};

}  // namespace qm
