#include "tools/common/publishing.h"

#include "libqm/base/text.h"
#include "tools/common/output.h"

namespace qm::cli {

void warn_about(const PublishTally& tally) {
    if (tally.unheard > 0)
        warn(
            fmt::format("nobody received {}: no subscription matches, and no defined topic keeps a log there",
                        counted(tally.unheard, "publication")));
    if (!tally.refusal) return;
    warn(fmt::format("of the subscribers' copies, {} were dead-lettered and {} left out: {}\n{}",
                     tally.dead_lettered, tally.skipped, tally.refusal->summary(), tally.refusal->cure()));
}

}  // namespace qm::cli
