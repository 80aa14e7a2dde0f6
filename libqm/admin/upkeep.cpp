#include "libqm/admin/upkeep.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "libqm/state/link.h"
#include "libqm/transport/seal.h"

namespace qm {
namespace {

void check_definitions(Transaction& tx, Inspection& found) {
    if (public_key_of(tx.identity().secret_key) != tx.identity().public_key)
        found.note("the manager's private key does not match its public key");
    manager_object(tx);
    std::set<ObjectClass> classes;
    for (const TypeInfo& info : object_types()) classes.insert(info.object_class);
    for (const ObjectClass object_class : classes) list_objects(tx, object_class);
    list_authorities(tx);
}

void check_in_flight(Transaction& tx, Inspection& found) {
    for (const auto& [lane, held, numbered] : miscounts_in_flight(tx))
        found.note(fmt::format("channel {} has {} in flight, and queue {} holds {} for it", lane.tag,
                               counted(numbered, "message"), lane.queue, held));
}

}  // namespace

std::vector<Miscount> miscounts_in_flight(Transaction& tx) {
    std::map<Lane, Miscount> counts;
    for (const Object& queue : list_objects(tx, ObjectClass::queue))
        for (const storage::LaneState& state : tx.store().lanes(queue.name))
            if (state.lane.kind == Lane::Kind::sent) counts[state.lane].held = state.depth;
    for (const Outbound& link : tx.list<Outbound>()) counts[link.sent_lane()].numbered = link.in_flight();
    std::vector<Miscount> wrong;
    for (const auto& [lane, count] : counts)
        if (count.held != count.numbered) wrong.push_back({lane, count.held, count.numbered});
    return wrong;
}

Inspection verify_manager(Manager& manager) {
    require_owner(manager, "verify it");
    Inspection found = storage::verify(manager.store());
    try {
        Snapshot tx{manager, Manager::Need::any_state};
        check_definitions(tx, found);
        check_in_flight(tx, found);
    } catch (const storage::Failure& failure) {
        if (failure.kind() != storage::Failure::Kind::damaged) throw;
        if (found.problem_count == 0) found.note(failure.what());
    }
    return found;
}

Compaction compact_manager(Manager& manager) {
    require_owner(manager, "compact it");
    Transaction before{manager, Manager::Need::any_state};
    before.store().clear_dead_staging();
    for (const Object& queue : list_objects(before, ObjectClass::queue)) queue_depth(before, queue.name);
    before.commit();

    const Compaction compaction = storage::compact(manager.store());
    Transaction after{manager, Manager::Need::any_state};
    audit(after, {"compact", manager.name()});
    after.commit();
    manager.store().shorten_log();
    return compaction;
}

}  // namespace qm
