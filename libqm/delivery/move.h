#pragma once

#include <functional>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"

// How a move is paced, and what came of it.

namespace qm {

/// Messages that a destination would not take. They stay where they were.
struct Refusal {
    Address destination;
    Error cause;
    std::uint64_t count = 0;
};

struct MoveTally {
    static constexpr std::size_t max_destinations = 1000;

    std::uint64_t moved = 0;
    /// An estimate of the bytes in the bodies moved.
    std::uint64_t bytes = 0;
    /// Selected, and given no destination.
    std::uint64_t left = 0;
    /// One for each destination and reason. Those past `max_destinations` share a blank destination.
    std::vector<Refusal> refusals;
    /// Whether it was cancelled before the end.
    bool interrupted = false;

    [[nodiscard]] std::uint64_t refused() const;
};

/// How a long move is paced and watched.
struct Pace {
    /// Messages a second. 0 is as fast as it goes.
    double rate = 0;
    /// Called after each commit, with no lock held.
    std::function<void(const MoveTally&)> progress;
    /// Asked between commits. True ends the move, keeping what it has done.
    std::function<bool()> cancelled;
};

}  // namespace qm
