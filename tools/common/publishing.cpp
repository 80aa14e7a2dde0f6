#include "tools/common/publishing.h"

#include <utility>

#include "libqm/base/text.h"
#include "tools/common/output.h"

namespace qm::cli {

void PublishWarnings::finally(const PublishTally& tally) {
    const std::uint64_t total = tally.unheard + tally.dead_lettered + tally.skipped;
    if (std::exchange(told_, total) == total) return;
    if (tally.unheard > 0)
        warn(
            fmt::format("nobody received {}: no subscription matches, and no defined topic keeps a log there",
                        counted(tally.unheard, "publication")));
    if (!tally.refusal) return;
    warn(fmt::format("of the subscribers' copies, {} were dead-lettered and {} left out: {}\n{}",
                     tally.dead_lettered, tally.skipped, tally.refusal->summary(), tally.refusal->cure()));
}

}  // namespace qm::cli
