#include "libqm/admin/purge.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include "libqm/channels/connection.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/lease.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/queues/selection_text.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"

namespace qm {
namespace {

/// Queues share a transaction up to these bounds.
constexpr std::size_t purge_step_queues = 256;
constexpr std::uint64_t purge_step_bytes = 1 << 20;

std::vector<Object> queues_to_purge(Transaction& tx, const std::string& pattern) {
    if (pattern.find_first_of("*?[") == std::string::npos) {
        Object queue = require_object(tx, ObjectClass::queue, pattern);
        if (queue.type == ObjectType::local_queue) return {std::move(queue)};
        throw Error{Reason::q_type_error,
                    fmt::format("{} is not a local queue, and holds no messages", pattern),
                    "Name the local queue that it leads to."};
    }
    std::vector<Object> queues = list_objects(tx, ObjectClass::queue);
    std::erase_if(queues, [&](const Object& queue) {
        return queue.type != ObjectType::local_queue ||
               ::fnmatch(pattern.c_str(), queue.name.c_str(), 0) != 0 ||
               (queue.name.starts_with("SYSTEM.") && !pattern.starts_with("SYSTEM."));
    });
    return queues;
}

}  // namespace

Purge::Purge(Manager& manager, const std::string& pattern, const Selection& selection,
             const std::function<void(const MessageId&)>& see)
    : manager_(manager),
      selection_text_(to_string(selection)),
      takes_all_(!selection.filters() && !selection.limit) {
    Snapshot tx = Connection{manager}.read();
    std::vector<RequiredAuthority> needs;
    const MoveRules discarding{
        .direct = [](Transaction& /*tx*/, Descriptor& /*descriptor*/) -> Target { return Discard{}; },
        .after_moving = [this](Transaction& /*tx*/, const Batch& batch,
                               const Target& /*target*/) { purged_.add_destroyed(batch); }};
    for (const Object& queue : queues_to_purge(tx, pattern)) {
        needs.push_back(RequiredAuthority::on_queue(queue.name, Authority::clr));
        // A count of matching bodies tells what is in them.
        if (selection.filters()) needs.push_back(RequiredAuthority::on_queue(queue.name, Authority::browse));
        require_not_leased(tx, ObjectClass::queue, queue.name);
        counts_.push_back({queue.name, selection.filters() || selection.limit
                                           ? count_selected(tx, visible_lanes(tx, queue.name), selection)
                                           : queue_depth(tx, queue.name)});
        if (selection.ids && see)
            Scan{tx, visible_lanes(tx, queue.name), selection, Scan::Purpose::browse}.finish(
                tx, [&](const Batch& batch) {
                    for (const storage::Slot slot : batch.slots()) see(batch.id(slot));
                });
        // An age must not take in more messages while the operator is being asked.
        Selection counted = selection;
        if (selection.older_than)
            counted.before = std::min(selection.before.value_or(Time::max()),
                                      tx.now() - *selection.older_than + Duration{1});
        Selection unlimited = counted;
        unlimited.limit.reset();
        passes_.push_back(
            {Mover{Scan{tx, free_lanes(tx, queue.name), counted, Scan::Purpose::take}, discarding},
             Scan{tx, visible_lanes(tx, queue.name), unlimited, Scan::Purpose::browse}});
    }
    require_rights(tx, needs);
}

void Purge::run() {
    for (std::size_t next = 0; next < counts_.size();) {
        const std::size_t first = next;
        const std::size_t end = step(first);
        for (std::size_t index = first; index < end; ++index)
            counts_[index].purged = passes_[index].discarding.tally().moved + passes_[index].cleared;
        for (; next < end && is_done(next); ++next)
            if (counts_[next].found > 0)
                counts_[next].held =
                    std::min(passes_[next].counting.count(manager_),
                             counts_[next].found - std::min(counts_[next].found, counts_[next].purged));
    }
}

bool Purge::is_done(std::size_t index) const {
    return counts_[index].found == 0 || passes_[index].discarding.done() || passes_[index].cleared > 0;
}

void Purge::clear_damaged(Transaction& tx, std::size_t index, const std::string& damage) {
    const Count& count = counts_[index];
    const std::uint64_t left = count.found - std::min(count.found, passes_[index].discarding.tally().moved);
    // Clearing takes everything, so that must be no more than was asked for.
    if (!takes_all_ || tx.store().depth(count.queue) > left)
        throw storage::Failure{storage::Failure::Kind::damaged, damage};
    passes_[index].cleared = clear_queue(tx, count.queue);
}

std::size_t Purge::step(std::size_t first) {
    Transaction tx{manager_};
    std::size_t index = first;
    const std::size_t end = std::min(counts_.size(), first + purge_step_queues);
    for (bool go_on = true; go_on && index < end; ++index) {
        if (is_done(index)) continue;
        const Count& count = counts_[index];
        Mover& mover = passes_[index].discarding;
        require_not_leased(tx, ObjectClass::queue, count.queue);
        const auto damage = storage::damage_in([&] { mover.step(tx); });
        if (damage) clear_damaged(tx, index, *damage);
        audit(tx, {.action = "purge", .object = count.queue, .selection = selection_text_},
              std::exchange(purged_, {}));
        go_on = is_done(index) && tx.store().bytes_read() < purge_step_bytes;
    }
    tx.commit();
    return index;
}

}  // namespace qm
