#pragma once

#include "libqm/queues/message.h"

namespace qm::cli {

/// Warns of publications that reached nobody, and of copies that did not reach their subscribers.
class PublishWarnings {
public:
    /// For a pause in a long job: warns only the first time that there is something to say.
    void meanwhile(const PublishTally& tally) {
        if (told_ == 0) finally(tally);
    }
    /// Gives the totals, unless they have been given.
    void finally(const PublishTally& tally);

private:
    std::uint64_t told_ = 0;
};

}  // namespace qm::cli
