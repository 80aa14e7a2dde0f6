#pragma once

#include "libqm/manager/manager.h"

namespace qm {

/// Whether `report_expiries` has anything to do. It holds up no writer.
bool are_expiry_reports_due(Manager& manager);
/// Discards what has expired on the queues that have an `ExpiryWatch`, and makes the reports that are owed,
/// in bounded transactions. Hold none.
void report_expiries(Manager& manager);

}  // namespace qm
