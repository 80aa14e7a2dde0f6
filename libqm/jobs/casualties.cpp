#include "libqm/jobs/casualties.h"

#include "libqm/jobs/undo_log.h"
#include "libqm/manager/message_set.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/state/dead_letter_notice.h"

namespace qm {
namespace {

// The undo log knows messages by id alone, so these sets have no put times.

void add_noticed(Manager& manager, std::uint64_t last_notice, MessageSet& dead, MessageSet& discarded) {
    Snapshot tx{manager, Manager::Need::any_state};
    for (std::uint64_t number = latest_notice(tx); number > last_notice; --number) {
        const auto notice = find_notice(tx, number);
        if (!notice) return;
        for (const DeadLetterNotice::Entry& entry : notice->entries)
            (entry.discarded ? discarded : dead).add(entry.first, entry.slots, {});
    }
}

/// A routing task's copy keeps the id of a message that did arrive.
bool is_task_copy(const Descriptor& descriptor) {
    return !descriptor.publication.sources.empty();
}

void add_lying_on(Manager& manager, Time since, MessageSet& dead) {
    Snapshot tx{manager, Sync::later};
    for (const Object& queue : list_objects(tx, ObjectClass::queue))
        for (const storage::LaneState& state : tx.store().lanes(queue.name)) {
            if (!may_hold_dead_letters(state) || state.history.last_put < since) continue;
            for (storage::Cursor cursor{state.lane}; const auto batch = tx.store().next(cursor);)
                if (const auto& header = batch->descriptor.dead_letter;
                    header && header->time >= since && !is_task_copy(batch->descriptor))
                    dead.add(batch->id(0), batch->slots(), {});
        }
}

}  // namespace

Casualties count_casualties(Manager& manager, const JobRecord& job, std::uint64_t last_notice) {
    MessageSet dead;
    MessageSet discarded;
    add_noticed(manager, last_notice, dead, discarded);
    for (const std::string& name : manager.home().managers()) {
        try {
            Manager other{manager.home(), name, Manager::Need::any_state};
            add_lying_on(other, job.started, dead);
        } catch (const std::exception&) {
            continue;  // What cannot be read has not been seen.
        }
    }
    Casualties count;
    if (!dead.empty() || !discarded.empty())
        visit_undo_entries(manager, job, [&](const UndoEntry& entry, const Origin& /*origin*/) {
            count.dead_lettered += dead.among(entry.first, entry.slots, {}).count();
            count.discarded += discarded.among(entry.first, entry.slots, {}).count();
        });
    return count;
}

}  // namespace qm
