#pragma once

// Ctrl-Z, and the terminal's other ways to stop a process. One that stopped while it held a store would hold
// up every other command.
namespace qm::storage {

/// Makes those signals heed `StopsDeferred`. It installs handlers, so it is for a program's `main` to call.
void handle_stops();

/// While any of these lives, a stop waits. The process stops as the last one ends.
class StopsDeferred {
public:
    StopsDeferred() noexcept;
    StopsDeferred(const StopsDeferred& /*other*/) noexcept : StopsDeferred() {}
    StopsDeferred& operator=(const StopsDeferred&) = delete;
    ~StopsDeferred();

    /// Whether a stop waits for this one alone.
    [[nodiscard]] bool holds_up_a_stop() const;
};

}  // namespace qm::storage
