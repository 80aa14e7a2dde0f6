#pragma once

#include "libqm/topics/tally.h"

namespace qm::cli {

/// Warns of publications that reached nobody, and of copies that did not reach their subscribers.
void warn_about(const PublishTally& tally);

}  // namespace qm::cli
