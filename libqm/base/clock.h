#pragma once

#include "storage/system.h"

namespace qm {

/// The time by the clock that the stores use.
inline Time current_time() {
    return storage::system().now();
}

}  // namespace qm
