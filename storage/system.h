#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "storage/model/time.h"

namespace qm::storage {

/// The clock and the source of randomness. Everything in storage and libqm asks `system()`, so that a test
/// can put its own in place.
class System {
public:
    virtual ~System() = default;
    virtual Time now();
    /// Text that is different each time that the machine has started.
    virtual std::string boot_id();
    /// Fills `bytes` from the kernel's generator.
    virtual void randomize(std::span<std::uint8_t> bytes);
};

System& system();
/// Makes `system()` return `replacement`, or the real one again for null.
void replace_system(System* replacement);

}  // namespace qm::storage
