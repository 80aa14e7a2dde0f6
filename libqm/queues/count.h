#pragma once

#include "libqm/queues/scan.h"

namespace qm {

/// How many messages of the lanes the selection finds, in one transaction.
std::uint64_t count_selected(Transaction& tx, const std::vector<storage::Lane>& lanes, Selection selection);

/// How many messages a pass has yet to give, a snapshot for each step.
std::uint64_t count_rest(Manager& manager, Scan scan);

}  // namespace qm
