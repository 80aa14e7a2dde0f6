#pragma once

#include <cstdint>
#include <optional>

#include "libqm/base/error.h"

namespace qm {

/// What a publisher should be told of: the publications and copies that did not arrive.
struct PublishTally {
    /// Publications that no subscriber received, and that were neither logged nor retained.
    std::uint64_t unheard = 0;
    /// Copies that went to the dead-letter queue.
    std::uint64_t dead_lettered = 0;
    /// Copies that were left out, as the topic's PMSGDLV allows.
    std::uint64_t skipped = 0;
    /// Why the last of those copies was refused.
    std::optional<Error> refusal;

    void add(const PublishTally& more) {
        unheard += more.unheard;
        dead_lettered += more.dead_lettered;
        skipped += more.skipped;
        if (more.refusal) refusal = more.refusal;
    }
};

}  // namespace qm
