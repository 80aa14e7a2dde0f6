#include "libqm/delivery/expiry_reports.h"

#include <algorithm>
#include <vector>

#include "libqm/delivery/delivery.h"
#include "libqm/queues/expiry.h"
#include "libqm/queues/expiry_watch.h"
#include "libqm/queues/queue.h"

namespace qm {
namespace {

constexpr std::size_t reports_at_once = 16384;
constexpr std::uint64_t reported_bytes_at_once = 16 << 20;
/// What a consumer or a channel holds past its time may yet come back, and is looked for this often.
constexpr std::chrono::seconds held_expiry_interval{10};

std::vector<ExpiryWatch> due_watches(Transaction& tx) {
    std::vector<ExpiryWatch> watches = tx.list<ExpiryWatch>();
    std::erase_if(watches, [&](const ExpiryWatch& watch) { return watch.next > tx.now(); });
    return watches;
}

/// Returns whether it has made all that are owed.
bool make_owed_reports(Transaction& tx) {
    Delivery delivery{tx};
    const std::uint64_t byte_limit = tx.store().bytes_read() + reported_bytes_at_once;
    std::size_t reported = 0;
    for (storage::Cursor cursor{unreported_expiries()}; const auto batch = tx.store().next(cursor);) {
        if (reported >= reports_at_once || tx.store().bytes_read() > byte_limit) return false;
        delivery.report(*batch, ReportKind::expiry);
        tx.store().remove(*batch);
        reported += batch->size();
    }
    return true;
}

void renew_watch(Transaction& tx, ExpiryWatch watch) {
    watch.next = Time::max();
    for (const storage::LaneState& state : tx.store().lanes(watch.queue))
        if (state.lane.kind <= Lane::Kind::ready && state.depth > 0 && state.earliest_expiry != Time{})
            watch.next = std::min(watch.next, state.earliest_expiry);
    if (watch.next > watch.last && watch.next > tx.now()) {
        tx.erase<ExpiryWatch>(watch.queue);
        return;
    }
    if (watch.next <= tx.now()) watch.next = tx.now() + held_expiry_interval;
    tx.save(watch.queue, watch);
}

}  // namespace

bool are_expiry_reports_due(Manager& manager) {
    if (manager.read_only()) return false;
    Snapshot tx{manager, Manager::Need::any_state, Sync::later};
    return tx.identity().status == ManagerStatus::running && !due_watches(tx).empty();
}

void report_expiries(Manager& manager) {
    for (bool finished = !are_expiry_reports_due(manager); !finished;) {
        Transaction tx{manager, Manager::Need::any_state};
        const std::vector<ExpiryWatch> due = due_watches(tx);
        bool all_discarded = true;
        for (const ExpiryWatch& watch : due)
            for (const Lane& lane : free_lanes(tx, watch.queue))
                all_discarded = all_discarded && discard_expired(tx, lane, {storage::Effort::step});
        finished = make_owed_reports(tx) && all_discarded;
        if (finished)
            for (const ExpiryWatch& watch : due) renew_watch(tx, watch);
        tx.commit();
    }
}

}  // namespace qm
