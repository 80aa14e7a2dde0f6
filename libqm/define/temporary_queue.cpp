#include "libqm/define/temporary_queue.h"

#include <algorithm>

#include "libqm/define/definitions.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "storage/store.h"

namespace qm {
namespace {

/// A record for each temporary queue, with no value. A power cut can lose a note, but not one of these.
constexpr std::string_view temporary_kind = "temporary";

/// A note for each temporary queue, with its name, for as long as its process lives.
storage::Register temporary_register(Manager& manager) {
    return {manager.store().folder() / "temporary", storage::Register::Orphans::kept};
}

/// One from which a consumer holds messages is left for another time.
void delete_unowned(Transaction& tx) {
    const storage::Register owners = temporary_register(tx.manager());
    const auto notes = owners.notes();
    for (const storage::Record& record : tx.store().records(temporary_kind)) {
        const auto is_owner = [&](const auto& note) {
            return note.writer_lives && note.bytes == record.name;
        };
        if (std::ranges::any_of(notes, is_owner) || queue_in_use(tx, record.name)) continue;
        const auto queue = find_object(tx, ObjectClass::queue, record.name);
        if (queue && queue->type == ObjectType::local_queue && queue->is("DEFTYPE", "TEMPDYN"))
            delete_object(tx, *queue);
        tx.store().erase_record(temporary_kind, record.name);
    }
    for (const auto& note : notes)
        if (!note.writer_lives && !tx.store().record(temporary_kind, note.bytes)) owners.erase_orphan(note);
}

void delete_unowned(Manager& manager) {
    Transaction tx{manager, Manager::Need::any_state};
    delete_unowned(tx);
    tx.commit(Sync::later);
}

}  // namespace

TemporaryQueue::TemporaryQueue(Transaction& tx, const Object& model, std::string_view pattern)
    : manager_(tx.manager()) {
    delete_unowned(tx);
    name_ = create_dynamic_queue(tx, model, pattern, "TEMPDYN");
    tx.store().put_record(temporary_kind, name_, {});
    life_ = temporary_register(manager_).add(name_);
    if (!life_)
        throw Error{Reason::storage_medium_full,
                    "cannot note the owner of a temporary queue in " + manager_.store().folder().native()};
}

TemporaryQueue::~TemporaryQueue() {
    life_.reset();
    try {
        delete_unowned(manager_);
    } catch (const std::exception&) {
        return;  // The next temporary queue to be made deletes it.
    }
}

bool has_orphaned_queues(Manager& manager) {
    return !std::ranges::all_of(temporary_register(manager).notes(), &storage::Register::Note::writer_lives);
}

void delete_orphaned_queues(Manager& manager) {
    if (has_orphaned_queues(manager) && !manager.read_only()) delete_unowned(manager);
}

}  // namespace qm
