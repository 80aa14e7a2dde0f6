#include "libqm/queues/expiry.h"

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/expiry_watch.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/audit.h"

namespace qm {
namespace {

bool needs_discarding(Snapshot& look, const storage::LaneState& state) {
    if (state.lane.kind != Lane::Kind::ready || state.earliest_expiry == Time{} ||
        state.earliest_expiry > look.now())
        return false;
    return may_hold_dead_letters(state) ||
           !look.store().expire(state.lane, look.now(), {}, {storage::Effort::glance});
}

}  // namespace

bool discard_expired(Transaction& tx, const Lane& lane, storage::Effort effort) {
    MessageList dead_letters;
    const auto note = [&](const Batch& batch) {
        if (batch.descriptor.dead_letter && !tx.is_snapshot()) dead_letters.add_destroyed(batch);
        keep_for_expiry_report(tx, batch);
    };
    const bool finished = tx.store().expire(lane, tx.now(), note, effort);
    audit(tx, {"expire", lane.queue}, std::move(dead_letters));
    return finished;
}

void audit_expiry(Transaction& tx, const std::string& channel, const Batch& batch) {
    MessageList expired;
    expired.add_destroyed(batch);
    audit(tx, {"expire", channel}, std::move(expired));
}

void catch_up_with_expiry(Manager& manager) {
    if (manager.read_only()) return;
    std::vector<Lane> due;
    Snapshot look{manager, Manager::Need::any_state, Sync::later};
    for (const Object& queue : list_objects(look, ObjectClass::queue))
        for (const storage::LaneState& state : look.store().lanes(queue.name))
            if (needs_discarding(look, state)) due.push_back(state.lane);
    look.commit();
    for (const Lane& lane : due) {
        try {
            for (bool finished = false; !finished;) {
                Transaction tx{manager, Manager::Need::any_state};
                finished = discard_expired(tx, lane, {storage::Effort::step});
                tx.commit(finished ? Sync::now : Sync::later);
            }
        } catch (const storage::Failure&) {
            return;  // A full or damaged store must still be shown, and a later command does this.
        }
    }
}

}  // namespace qm
