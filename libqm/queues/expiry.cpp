#include "libqm/queues/expiry.h"

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/expiry_watch.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/audit.h"

namespace qm {
namespace {

bool dead_letters_may_have_expired(const storage::LaneState& state, Time now) {
    return may_hold_dead_letters(state) && state.earliest_expiry != Time{} && state.earliest_expiry <= now;
}

}  // namespace

void discard_expired(Transaction& tx, const Lane& lane) {
    MessageList dead_letters;
    tx.store().expire(lane, tx.now(), [&](const Batch& batch) {
        if (batch.descriptor.dead_letter && !tx.is_snapshot()) dead_letters.add_destroyed(batch);
        keep_for_expiry_report(tx, batch);
    });
    audit(tx, {"expire", lane.queue}, std::move(dead_letters));
}

void audit_expiry(Transaction& tx, const std::string& channel, const Batch& batch) {
    MessageList expired;
    expired.add_destroyed(batch);
    audit(tx, {"expire", channel}, std::move(expired));
}

void discard_expired_dead_letters(Manager& manager) {
    if (manager.read_only()) return;
    std::vector<Lane> due;
    Snapshot look{manager, Manager::Need::any_state, Sync::later};
    for (const Object& queue : list_objects(look, ObjectClass::queue))
        for (const storage::LaneState& state : look.store().lanes(queue.name))
            if (dead_letters_may_have_expired(state, look.now())) due.push_back(state.lane);
    look.commit();
    for (const Lane& lane : due) {
        try {
            Transaction tx{manager, Manager::Need::any_state};
            discard_expired(tx, lane);
            tx.commit();
        } catch (const storage::Failure&) {
            return;  // A full or damaged store must still be shown, and a later command does this.
        }
    }
}

}  // namespace qm
