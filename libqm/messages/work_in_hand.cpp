#include "libqm/messages/work_in_hand.h"

#include <set>
#include <utility>

#include "libqm/manager/transaction.h"
#include "libqm/queues/batches.h"
#include "libqm/queues/group_scan.h"
#include "storage/store.h"

namespace qm {
namespace {

/// MQRC_CONNECTION_BROKEN
constexpr Reason worker_died{2009};

/// It applies only while the message has this backout count, so no death is counted twice.
struct InHand {
    std::string queue;
    std::string lane_tag;
    storage::Position position = 0;
    MessageId id;
    std::int32_t backout_count = 0;
    bool whole_group = false;
    AtThreshold at_threshold = AtThreshold::moves;

    static void fields(auto& field) {
        field(1, &InHand::queue);
        field(2, &InHand::lane_tag);
        field(3, &InHand::position);
        field(4, &InHand::id);
        field(5, &InHand::backout_count);
        field(6, &InHand::whole_group);
        field(7, &InHand::at_threshold);
    }
};

InHand note_of(const Batch& message) {
    const storage::Slot slot = message.slots().find(0);
    return {message.lane().queue, message.lane().tag, message.position(slot), message.id(slot),
            message.descriptor.backout_count};
}

storage::Register work_register(Manager& manager) {
    return {manager.store().folder() / "workers", storage::Register::Orphans::kept};
}

std::optional<Batch> noted_message(Transaction& tx, const InHand& note) {
    storage::Cursor cursor{.lane = {note.queue, Lane::Kind::ready, note.lane_tag}, .position = note.position};
    const auto batch = tx.store().next(cursor);
    if (!batch || batch->descriptor.backout_count != note.backout_count) return std::nullopt;
    const storage::Slot slot = batch->slots().find(0);
    if (batch->position(slot) != note.position || batch->id(slot) != note.id) return std::nullopt;
    return batch->first(1);
}

/// The group that starts with this message, or the message alone if its group is no longer whole.
std::vector<Batch> group_from(Transaction& tx, const Batch& first) {
    GroupScan groups{tx,
                     {first.lane()},
                     {.ids = std::vector{first.id(first.slots().find(0))}},
                     [](const Descriptor& /*descriptor*/) { return Time{}; }};
    while (!groups.done())
        if (Chunk group = groups.read(tx, 1); !group.empty()) return std::move(group.batches());
    return {first};
}

std::vector<std::pair<Batch, AtThreshold>> abandoned_messages(Transaction& tx, std::string_view queue) {
    // The claims are read first. A worker that gives a message back erases its note before its claim, so a
    // note that is seen after its claim has gone is that of a dead worker.
    const bool any_claims = tx.store().has_claims(queue);
    const storage::Register notes = work_register(tx.manager());
    std::vector<std::pair<Batch, AtThreshold>> abandoned;
    std::set<std::pair<std::string, storage::Position>> places;
    for (const storage::Register::Note& note : notes.orphans()) {
        const auto in_hand = storage::decode<InHand>(note.bytes);
        if (in_hand.queue != queue) continue;
        auto message = noted_message(tx, in_hand);
        if (!message) {
            if (!tx.is_snapshot()) notes.erase_orphan(note);
            continue;
        }
        if (any_claims) tx.store().drop_claimed(*message);
        if (message->empty()) continue;
        // Workers that die in turn leave a note each.
        for (Batch& one : in_hand.whole_group ? group_from(tx, *message) : std::vector{std::move(*message)})
            if (places.emplace(in_hand.lane_tag, one.position(one.slots().find(0))).second)
                abandoned.emplace_back(std::move(one), in_hand.at_threshold);
    }
    return abandoned;
}

}  // namespace

void note_in_hand(Manager& manager, storage::Register::Entry& notes, const Batch& claimed, bool whole_group,
                  AtThreshold at_threshold) {
    InHand note = note_of(claimed);
    note.whole_group = whole_group;
    note.at_threshold = at_threshold;
    work_register(manager).add_to(notes, storage::encode(note));
}

bool is_noted_in_hand(Manager& manager, const Batch& message) {
    // The fields that name the message come first, and those that are not set take no room.
    const std::string start = storage::encode(note_of(message));
    return std::ranges::any_of(work_register(manager).orphans(), [&](const storage::Register::Note& note) {
        return note.bytes.starts_with(start);
    });
}

bool has_abandoned(Transaction& tx, std::string_view queue) {
    return !abandoned_messages(tx, queue).empty();
}

std::vector<BackedOut> back_out_abandoned(Transaction& tx, std::string_view queue) {
    std::vector<BackedOut> outcomes;
    for (const auto& [message, at_threshold] : abandoned_messages(tx, queue))
        outcomes.push_back(back_out(tx, message, {worker_died, "its worker died"}, {}, at_threshold));
    return outcomes;
}

}  // namespace qm
