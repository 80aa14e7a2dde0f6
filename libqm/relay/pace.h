#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "libqm/relay/piece.h"

namespace qm {

/// How much to have on its way at once: what the link has lately carried in two seconds. Much more would
/// outlast the server's patience with a reader, and its wait for acknowledgements.
class Pace {
public:
    /// One piece, with the subjects that a server counts as part of it.
    static constexpr std::uint64_t least_bytes = usual_piece_size + (1 << 10);
    static constexpr std::uint64_t max_bytes = 8 << 20;

    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

    /// Learns from a batch that has crossed. Buffers flatter a small one, so growth is gradual.
    void record(std::uint64_t carried, std::chrono::duration<double> taken) {
        const double speedup = std::min(batch_time / std::max(taken, batch_time / 1000), fastest_growth);
        const auto fitting = static_cast<std::uint64_t>(static_cast<double>(carried) * speedup);
        bytes_ = std::clamp(speedup < 1 ? std::min(bytes_, fitting) : std::max(bytes_, fitting), least_bytes,
                            max_bytes);
    }

private:
    static constexpr std::chrono::duration<double> batch_time{2};
    static constexpr double fastest_growth = 4;

    std::uint64_t bytes_ = least_bytes;
};

}  // namespace qm
