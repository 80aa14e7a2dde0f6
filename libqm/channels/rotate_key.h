#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libqm/manager/identity.h"
#include "libqm/manager/manager.h"

namespace qm {

struct KeyRotation {
    Key key{};
    /// The managers on other hosts that must now be told to trust it. Until then, messages wait.
    std::vector<std::string> peers;
    /// How many messages are on their way to those, and not yet acknowledged.
    std::uint64_t in_flight = 0;
};

/// Gives the manager a new key pair, and forgets its old secret key. What was sealed with or for that is sent
/// again. For root and the manager's owner.
KeyRotation rotate_key(Manager& manager);

}  // namespace qm
