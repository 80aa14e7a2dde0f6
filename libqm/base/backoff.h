#pragma once

#include <string_view>

#include "storage/model/time.h"

namespace qm {

/// A delay that doubles with each failure, up to a limit.
struct Backoff {
    Duration first{0};
    Duration longest{0};

    /// The delay after so many failures, counted from 1.
    [[nodiscard]] Duration after(std::int64_t failures) const;
};

/// "5s..10m", or "5s" for a delay that does not grow. Throws Error (usage).
Backoff parse_backoff(std::string_view text);

}  // namespace qm
