#pragma once

#include <string>
#include <string_view>

#include "libqm/manager/transaction.h"

// An expired message that asks for a report moves to a hidden lane in the commit that discards it, and leaves
// that lane in the commit that stores its report: see `report_expiries`.

namespace qm {

/// A queue that has messages whose expiry is to be reported. Nothing else would look at an idle queue.
struct ExpiryWatch {
    static constexpr std::string_view record_kind = "expiry-watch";

    std::string queue;
    /// When to look next, and when the last of those messages expires.
    Time next, last;

    static void fields(auto& field) {
        field(1, &ExpiryWatch::queue);
        field(2, &ExpiryWatch::next);
        field(3, &ExpiryWatch::last);
    }
};

/// Where expired messages wait for their reports.
Lane unreported_expiries();
/// Has the queue looked at once this time has come.
void watch_expiry(Transaction& tx, const std::string& queue, Time expires);
/// Call it for expired messages as they are taken off their queue.
void keep_for_expiry_report(Transaction& tx, const Batch& batch);

}  // namespace qm
