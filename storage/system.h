#pragma once

#include <cstdint>
#include <span>

#include "storage/model/time.h"

namespace qm::storage {

/// The clock and the source of randomness. Everything in storage and libqm asks `system()`, so that a test
/// can put its own in place.
class System {
public:
    virtual ~System() = default;
    virtual Time now();
    /// Fills `bytes` from the kernel's generator.
    virtual void randomize(std::span<std::uint8_t> bytes);
};

System& system();
/// Makes `system()` return `replacement`, or the real one again for null.
void replace_system(System* replacement);

}  // namespace qm::storage
