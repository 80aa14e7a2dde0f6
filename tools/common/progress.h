#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace qm::cli {

/// A progress bar on standard error. It appears only on a terminal, once the job has run for half a second,
/// and leaves nothing behind.
class Progress {
public:
    /// A total of 0 is unknown: only the count and the rate are shown.
    explicit Progress(std::string label, std::uint64_t total = 0);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear(); }

    /// Sets how much is done in all. Call it once per batch.
    void update(std::uint64_t done);
    /// Takes the bar away until the next update, so that a line can be printed.
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    std::uint64_t total_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point next_draw_ = started_ + std::chrono::milliseconds{500};
    bool visible_ = false;
};

}  // namespace qm::cli
