#include "libqm/dead_letters/failed_messages.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/channels/connection.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

/// The local queue that the manager's DEADQ leads to. Empty if there is none.
std::string local_deadq(Transaction& tx) {
    const std::string name{manager_object(tx).text("DEADQ")};
    if (name.empty()) return {};
    const Route route = resolve(tx, {name, tx.manager_name()});
    return route.failure || route.onward ? std::string{} : route.queue().name;
}

std::vector<Lane> lanes_holding(Transaction& tx, const std::string& queue, FailureState state) {
    if (state == FailureState::unresolved) return free_lanes(tx, queue);
    if (state == FailureState::archived) return {archive_of(queue)};
    const std::string deadq = local_deadq(tx);
    std::vector<Lane> lanes;
    for (const Object& object : list_objects(tx, ObjectClass::queue))
        if (object.type == ObjectType::local_queue && object.name != queue && object.name != deadq &&
            tx.store().depth(object.name) > 0 &&
            holds(tx, RequiredAuthority::on_queue(object.name, Authority::browse)))
            std::ranges::move(visible_lanes(tx, object.name), std::back_inserter(lanes));
    return lanes;
}

/// A retried message has no header, so its reason and destination are those of the one that it last had.
Selection only_pending(Selection selection, const std::string& manager) {
    selection.descriptor_test = [manager, reasons = std::exchange(selection.reasons, {}),
                                 destinations =
                                     std::exchange(selection.destinations, {})](const Descriptor& d) {
        if (d.recovery.retried_on != manager) return false;
        if (d.earlier_failures.empty()) return reasons.empty() && destinations.empty();
        const DeadLetter& failure = d.earlier_failures.back();
        return (reasons.empty() || std::ranges::count(reasons, Reason{failure.reason}) > 0) &&
               (destinations.empty() || is_selected_by(failure.destination, destinations));
    };
    return selection;
}

}  // namespace

std::string_view to_string(FailureState state) {
    switch (state) {
        case FailureState::unresolved: return "unresolved";
        case FailureState::pending: return "pending";
        case FailureState::archived: break;
    }
    return "archived";
}

std::string dead_letter_queue(Transaction& tx, std::string_view name) {
    if (!name.empty()) return resolve_for_input(tx, name).name;
    const Object manager = manager_object(tx);
    if (manager.text("DEADQ").empty())
        throw Error{Reason::unknown_object_name, fmt::format("{} has no dead-letter queue", manager.name),
                    "Name the queue to read, or give the manager one: " +
                        alter_line(tx.manager_name(), manager, "DEADQ(SYSTEM.DEAD.LETTER.QUEUE)")};
    return resolve_for_input(tx, manager.text("DEADQ")).name;
}

void require_rights_to_edit(Manager& manager, std::string_view queue) {
    Snapshot tx{manager, Sync::later};
    require_rights(
        tx, {RequiredAuthority::on_queue(dead_letter_queue(tx, queue), Authority::get, Authority::put)});
}

void require_rights_to_retry(Manager& manager, std::string_view queue, const Address& to) {
    Snapshot tx{manager, Sync::later};
    const std::string name = queue.empty() ? dead_letter_queue(tx, queue) : std::string{queue};
    require_rights(tx, {RequiredAuthority::on_queue(name, Authority::get), authority_to_put(tx, to)});
}

FailureQueues failure_queues(Manager& manager, FailureState state) {
    Snapshot tx = Connection{manager}.read();
    FailureQueues queues{local_deadq(tx)};
    for (const Object& queue : list_objects(tx, ObjectClass::queue)) {
        if (queue.type != ObjectType::local_queue || queue.name == queues.deadq) continue;
        if (state == FailureState::archived
                ? tx.store().state(archive_of(queue.name)).depth > 0
                : count_selected(tx, lanes_with_dead_letters(tx, queue.name), with_header({.limit = 1})) > 0)
            queues.others.push_back(queue.name);
    }
    return queues;
}

Selection with_header(Selection selection) {
    selection.descriptor_test = [](const Descriptor& descriptor) {
        return descriptor.dead_letter.has_value();
    };
    return selection;
}

FailedMessages::FailedMessages(Manager& manager, std::string_view queue, FailureState state,
                               Selection selection)
    : manager_(manager),
      state_(state),
      selection_(state == FailureState::pending ? only_pending(std::move(selection), manager.name())
                                                : std::move(selection)) {
    Snapshot tx = Connection{manager}.read();
    // Pending messages have left their queue, so a manager that has only backout queues can show them too.
    if (state != FailureState::pending || !queue.empty()) queue_ = dead_letter_queue(tx, queue);
    name_ = queue.empty() ? queue_ : queue;
    start_ = Scan{tx, lanes_holding(tx, queue_, state), selection_, Scan::Purpose::browse}.place();
}

void FailedMessages::list(const std::function<void(const Chunk&)>& show) const {
    read(true, show);
}

std::uint64_t FailedMessages::count(const std::function<void(const Chunk&)>& see) const {
    std::uint64_t total = 0;
    read(false, [&](const Chunk& chunk) {
        total += chunk.size();
        if (see) see(chunk);
    });
    return total;
}

void FailedMessages::read(bool with_bodies, const std::function<void(const Chunk&)>& give) const {
    for (Scan scan = look(with_bodies); !scan.done();) {
        Snapshot tx{manager_};
        const Chunk chunk = scan.read(tx, with_bodies);
        tx.commit();
        if (!chunk.empty()) give(chunk);
    }
}

void FailedMessages::survey(const std::function<void(Transaction&, const Batch&)>& visit) const {
    look(false).finish(manager_, visit);
}

Scan FailedMessages::look(bool at_bodies) const {
    Snapshot tx{manager_};
    if (!name_.empty() && (at_bodies || !holds(tx, RequiredAuthority::on_queue(name_, Authority::get))))
        require_rights(tx, {RequiredAuthority::on_queue(name_, Authority::browse)});
    return {start_, selection_, Scan::Purpose::browse};
}

void FailedMessages::require_gets_allowed() const {
    Snapshot tx{manager_};
    require_shared_input(manager_, resolve_for_get(tx, name_).name);
}

Scan FailedMessages::take() const {
    Snapshot tx{manager_};
    require_rights(tx, {RequiredAuthority::on_queue(name_, Authority::get)});
    tx.commit();
    require_gets_allowed();
    std::vector<storage::Cursor> place = start_;
    for (storage::Cursor& cursor : place) cursor.unclaimed_only = true;
    return {std::move(place), selection_, Scan::Purpose::take};
}

}  // namespace qm
