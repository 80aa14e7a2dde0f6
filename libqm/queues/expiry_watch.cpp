#include "libqm/queues/expiry_watch.h"

#include <algorithm>

#include "libqm/base/report_options.h"

namespace qm {

Lane unreported_expiries() {
    return {"expired:", Lane::Kind::hidden};
}

void watch_expiry(Transaction& tx, const std::string& queue, Time expires) {
    const auto before = tx.find<ExpiryWatch>(queue).value_or(ExpiryWatch{queue, Time::max()});
    if (expires < before.next || expires > before.last)
        tx.save(queue, ExpiryWatch{queue, std::min(before.next, expires), std::max(before.last, expires)});
}

void keep_for_expiry_report(Transaction& tx, const Batch& batch) {
    if (tx.is_snapshot() || !wants_report(batch.descriptor, ReportKind::expiry)) return;
    if (tx.store().state(unreported_expiries()).depth == 0) watch_expiry(tx, batch.lane().queue, tx.now());
    // So the command that discards it also reports it, and after a crash whoever waits for the report does.
    tx.note_outgoing();
    tx.store().append(unreported_expiries(), batch, storage::Order::arrival);
}

}  // namespace qm
