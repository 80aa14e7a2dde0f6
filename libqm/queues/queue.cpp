#include "libqm/queues/queue.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/lease.h"
#include "libqm/queues/expiry.h"
#include "libqm/rights/audit.h"

namespace qm {

std::vector<storage::Lane> free_lanes(Transaction& tx, std::string_view queue) {
    std::vector<Lane> lanes = visible_lanes(tx, queue);
    std::erase_if(lanes, [](const Lane& lane) { return lane.kind != Lane::Kind::ready; });
    return lanes;
}

std::vector<storage::Lane> visible_lanes(Transaction& tx, std::string_view queue) {
    std::vector<Lane> lanes;
    for (storage::LaneState& state : tx.store().lanes(queue))
        if (state.lane.kind <= Lane::Kind::ready) lanes.push_back(std::move(state.lane));
    return lanes;
}

bool may_hold_dead_letters(const storage::LaneState& state) {
    return state.lane.kind == Lane::Kind::ready && state.depth > 0 && state.history.holds_dead_letters;
}

std::vector<storage::Lane> lanes_with_dead_letters(Transaction& tx, std::string_view queue) {
    std::vector<Lane> lanes;
    for (storage::LaneState& state : tx.store().lanes(queue))
        if (may_hold_dead_letters(state)) lanes.push_back(std::move(state.lane));
    return lanes;
}

std::uint64_t expired_from(Transaction& tx, std::string_view queue) {
    std::int64_t count = 0;
    for (const storage::LaneState& state : tx.store().lanes(queue)) count += state.history.expired;
    return static_cast<std::uint64_t>(count);
}

std::uint64_t queue_depth(Transaction& tx, std::string_view queue) {
    for (const Lane& lane : free_lanes(tx, queue)) discard_expired(tx, lane);
    return tx.store().depth(queue);
}

std::uint64_t depth_after_making_room(Transaction& tx, std::string_view queue, std::uint64_t wanted) {
    for (const Lane& lane : free_lanes(tx, queue))
        if (const std::uint64_t depth = tx.store().depth(queue); depth > wanted)
            discard_expired(tx, lane, {storage::Effort::glance, depth - wanted});
    return tx.store().depth(queue);
}

bool queue_in_use(Transaction& tx, std::string_view queue) {
    return tx.store().has_claims(queue) ||
           std::ranges::any_of(tx.store().lanes(queue), [](const auto& state) {
               return state.lane.kind == Lane::Kind::sent && state.depth > 0;
           });
}

std::uint64_t clear_queue(Transaction& tx, std::string_view queue) {
    require_not_leased(tx, ObjectClass::queue, queue);
    if (queue_in_use(tx, queue))
        throw Error{
            Reason::object_in_use,
            fmt::format("a consumer or a channel holds messages of queue {} on {}", queue, tx.manager_name()),
            "Try again when it has finished. qmchannel status shows what is unacknowledged."};
    std::uint64_t cleared = 0;
    // Only dead letters are listed, so that clearing a queue need not read it.
    MessageList dead_letters;
    for (const Lane& lane : lanes_with_dead_letters(tx, queue))
        storage::damage_in([&] {
            for (storage::Cursor cursor{lane}; const auto batch = tx.store().next(cursor);)
                if (batch->descriptor.dead_letter) dead_letters.add_destroyed(*batch);
        });
    for (const Lane& lane : free_lanes(tx, queue)) cleared += tx.store().clear(lane);
    audit(tx, {"clear", std::string{queue}, "", cleared}, std::move(dead_letters));
    return cleared;
}

void forget_queue(Transaction& tx, std::string_view queue) {
    tx.store().erase_damaged_lanes(queue);
    clear_queue(tx, queue);
    for (const storage::LaneState& state : tx.store().lanes(queue)) tx.store().erase(state.lane);
}

Lane archive_of(std::string queue) {
    return {std::move(queue), Lane::Kind::hidden, "archive"};
}

}  // namespace qm
