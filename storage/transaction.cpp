// A transaction's life, its records and its lanes. Messages are in transaction_messages.cpp and
// transaction_removal.cpp.

#include <sqlite3.h>

#include "storage/files/bells.h"
#include "storage/transaction_state.h"
#include "storage/upkeep/block_uses.h"
#include "storage/upkeep/damaged_lanes.h"
#include "storage/upkeep/repack.h"

namespace qm::storage {

Transaction::Transaction(Store& store, Access access, Sync sync)
    : state_(std::make_unique<State>(store, access)) {
    if (access == Access::read && sync == Sync::now) state_->hold.sync(state_->hold.latest());
}

Transaction::~Transaction() = default;

bool Transaction::is_snapshot() const {
    return state_->access == Access::read;
}

void Transaction::State::flush() {
    segments.flush();
    lanes.flush();
    try {
        blocks.flush();
    } catch (const Failure& failure) {
        // The counts of references follow from the slices, so a damaged one need hold nothing up.
        if (failure.kind() != Failure::Kind::damaged || !recount_references(database, counters)) throw;
    }
    if (miscounted) recount_references(database, counters);
    note_less_waste(counters);
}

void Transaction::commit(Sync sync) {
    auto state = std::move(state_);
    if (state->access == Access::read) return;
    state->flush();
    Hold& hold = state->hold;
    const bool changed = hold.commit(state->taken_out && !state->placed ? Reserve::usable : Reserve::kept);
    Store& store = state->store;
    const auto ring_bells = [&] {
        for (const std::string& queue : state->bells) ring_bell(store.folder(), queue);
    };
    // What has been backed out stays claimed until the sync has ended.
    if (changed && !state->amended) ring_bells();
    // A consumer acts only on what it has claimed, so it need not wait for what others have done since.
    hold.sync(changed ? hold.latest() : state->claimed_from.value_or(hold.latest()), sync);
    if (changed && state->amended) ring_bells();
    const bool leaves_waste = state->taken_out && is_wasteful(state->counters);
    auto leftovers = std::move(state->leftovers);
    state.reset();
    if (leftovers) return clear_leftovers(store, std::move(leftovers->lanes));
    if (leaves_waste) repack(store);
}

void Transaction::wake_every_consumer() {
    state_->bells.emplace(every_queue);
}

std::optional<std::string> Transaction::record(std::string_view kind, std::string_view name) {
    return state_->records.find(kind, name);
}

std::vector<Record> Transaction::records(std::string_view kind, std::string_view prefix,
                                         std::string_view after, std::int64_t limit) {
    return state_->records.list(kind, prefix, after, limit);
}

std::vector<std::string> Transaction::record_names(std::string_view kind, std::string_view prefix) {
    std::vector<std::string> names;
    for (Record& record : state_->records.list(kind, prefix, {}, -1, RecordTable::Values::left_out))
        names.push_back(std::move(record.name));
    return names;
}

void Transaction::put_record(std::string_view kind, std::string_view name, std::string_view value) {
    state_->records.put(kind, name, value);
}

bool Transaction::erase_record(std::string_view kind, std::string_view name) {
    return state_->records.erase(kind, name);
}

std::uint64_t Transaction::reserve_numbers(std::uint64_t count) {
    return static_cast<std::uint64_t>(state_->counters.reserve(static_cast<std::int64_t>(count)));
}

void Transaction::create(const Lane& lane) {
    if (state_->lanes.find(lane).id == 0) state_->lanes.change(lane);
}

std::vector<LaneState> Transaction::lanes(std::string_view queue) {
    std::vector<LaneState> states;
    for (const LaneRow* row : state_->lanes.of_queue(queue)) states.push_back(row->state());
    return states;
}

LaneState Transaction::state(const Lane& lane) {
    return state_->lanes.find(lane).state();
}

std::uint64_t Transaction::depth(std::string_view queue) {
    return static_cast<std::uint64_t>(state_->lanes.depth(queue));
}

void Transaction::erase(const Lane& lane) {
    clear(lane);
    state_->lanes.erase(lane);
}

void Transaction::erase_damaged_lanes(std::string_view queue) {
    if (is_snapshot() || !damage_in([&] { lanes(queue); })) return;
    if (storage::erase_damaged_lanes(state_->database, state_->claims, queue))
        state_->taken_out = state_->miscounted = true;
}

bool Transaction::has_claims(std::string_view queue) {
    return std::ranges::any_of(state_->lanes.of_queue(queue),
                               [&](const LaneRow* row) { return state_->claims.any_in(row->id); });
}

// Staged lanes belong to the queue with no name, and their tag starts with the number of their lock.

Staging Transaction::stage() {
    clear_dead_staging();
    const std::int64_t number = state_->counters.reserve(1);
    return {{"", Lane::Kind::staged, std::to_string(number)}, state_->claims.hold_staging(number)};
}

void Transaction::clear_dead_staging() {
    for (const LaneState& staged : lanes(""))
        if (staged.lane.kind == Lane::Kind::staged &&
            !state_->claims.staging_is_held(std::stoll(staged.lane.tag)))
            erase(staged.lane);
}

}  // namespace qm::storage
