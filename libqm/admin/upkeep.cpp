#include "libqm/admin/upkeep.h"

#include <fmt/format.h>

#include "libqm/admin/backup_file.h"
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
    // For each lane of messages in flight: how many it holds, and how many its channel has numbered.
    std::map<Lane, std::pair<std::uint64_t, std::uint64_t>> counts;
    for (const Object& queue : list_objects(tx, ObjectClass::queue))
        for (const storage::LaneState& state : tx.store().lanes(queue.name))
            if (state.lane.kind == Lane::Kind::sent) counts[state.lane].first = state.depth;
    for (const Outbound& link : tx.list<Outbound>()) counts[link.sent_lane()].second = link.in_flight();
    for (const auto& [lane, count] : counts)
        if (count.first != count.second)
            found.note(fmt::format("channel {} has {} in flight, and queue {} holds {} for it", lane.tag,
                                   counted(count.second, "message"), lane.queue, count.first));
}

}  // namespace

Inspection verify_manager(Manager& manager) {
    require_owner(manager, "verify it");
    Inspection found = storage::verify(manager.store());
    try {
        Transaction tx{manager, Manager::Need::any_state};
        check_definitions(tx, found);
        check_in_flight(tx, found);
    } catch (const storage::Failure& failure) {
        if (failure.kind() != storage::Failure::Kind::damaged) throw;
        if (std::ranges::count(found.problems, failure.what()) == 0) found.note(failure.what());
    }
    return found;
}

Inspection verify_backup(const std::filesystem::path& file) {
    return open_backup(file)->verify();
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
    return compaction;
}

}  // namespace qm
