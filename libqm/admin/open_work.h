#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace qm {

class Manager;

/// Messages that have been taken from a queue, and whose fate is not settled.
struct OpenWork {
    std::string queue;
    /// The channel that has sent them, and waits for `peer` to answer. Empty if a consumer holds them.
    std::string channel;
    std::string peer;

    /// Only another manager knows the outcome. What a consumer holds goes back if it dies.
    [[nodiscard]] bool is_in_doubt() const { return !channel.empty(); }
};

/// What is in doubt comes first. Needs `dsp` on the manager.
std::vector<OpenWork> open_work(Manager& manager);

}  // namespace qm
