#pragma once

#include "libqm/mqsc/display.h"

namespace qm::mqsc {

/// The fields that only a cluster queue's row has.
inline constexpr std::string_view cluster_queue_fields = "CLUSDATE CLUSTIME CLUSQMGR CLUSQT QMID";
/// A row for each instance of the matching cluster queues.
std::vector<Row> cluster_queue_rows(Context& context, const Pattern& pattern);

}  // namespace qm::mqsc
