#include "libqm/define/temporary_queue.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/define/definitions.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/delivery/dead_lettering.h"
#include "libqm/delivery/reporter.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "storage/store.h"

namespace qm {
namespace {

/// A record for each temporary queue. A power cut can lose a note, but not one of these.
constexpr std::string_view temporary_kind = "temporary";
/// The record's value for `Unread::dead_lettered`. Otherwise it is empty.
constexpr std::string_view keeps_unread = "keep";

/// A note for each temporary queue, with its name, for as long as its process lives.
storage::Register temporary_register(Manager& manager) {
    return {manager.store().folder() / "temporary", storage::Register::Orphans::kept};
}

/// They are dead-lettered as they would have been had they come a moment later. The queue still holds them.
void dead_letter_unread(Transaction& tx, const std::string& queue) {
    const Address address{queue, tx.manager_name()};
    const Error cause{Reason::unknown_object_name,
                      fmt::format("the requester ended before it read this from its queue {}", queue)};
    Delivery delivery{tx};
    for (const Lane& lane : visible_lanes(tx, queue)) {
        storage::Cursor cursor{lane};
        while (auto unread = tx.store().next(cursor)) {
            if (is_progress_report(unread->descriptor) ||
                has_option(unread->descriptor, ReportOption::discard))
                continue;
            while (!unread->empty()) {
                const std::size_t taken =
                    dead_letter(delivery, *unread, cause, address, {.source = queue}).accepted;
                if (taken == 0) break;
                tx.note_dead_letters(
                    {tx.manager_name(), unread->split_off(taken).size(), cause.reason(), address});
            }
            if (!unread->empty()) keep_as_last_resort(delivery, std::move(*unread), cause, address);
        }
    }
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
        if (queue && queue->type == ObjectType::local_queue && queue->is("DEFTYPE", "TEMPDYN")) {
            if (record.value == keeps_unread) dead_letter_unread(tx, queue->name);
            delete_object(tx, *queue);
        }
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

TemporaryQueue::TemporaryQueue(Transaction& tx, const Object& model, std::string_view pattern, Unread unread)
    : manager_(tx.manager()) {
    delete_unowned(tx);
    name_ = create_dynamic_queue(tx, model, pattern, "TEMPDYN");
    own(tx, unread);
}

TemporaryQueue::TemporaryQueue(Transaction& tx, Object queue) : manager_(tx.manager()), name_(queue.name) {
    queue.set("DEFTYPE", "TEMPDYN");
    save_object(tx, queue);
    own(tx, Unread::discarded);
}

void TemporaryQueue::own(Transaction& tx, Unread unread) {
    tx.store().put_record(temporary_kind, name_, unread == Unread::dead_lettered ? keeps_unread : "");
    life_ = temporary_register(manager_).add(name_);
    if (!life_)
        throw Error{Reason::storage_medium_full,
                    "cannot note the owner of a temporary queue in " + manager_.store().folder().native()};
}

TemporaryQueue::~TemporaryQueue() {
    life_.reset();
    delete_abandoned_queues(manager_);
}

void delete_abandoned_queues(Manager& manager) noexcept {
    try {
        delete_unowned(manager);
    } catch (const std::exception&) {
        return;  // The next temporary queue to be made deletes them.
    }
}

bool has_orphaned_queues(Manager& manager) {
    return !std::ranges::all_of(temporary_register(manager).notes(), &storage::Register::Note::writer_lives);
}

void delete_orphaned_queues(Manager& manager) {
    if (has_orphaned_queues(manager) && !manager.read_only()) delete_unowned(manager);
}

}  // namespace qm
