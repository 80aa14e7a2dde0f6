// A transaction's life, its records and its lanes. Messages are in transaction_messages.cpp.

#include <sqlite3.h>

#include "storage/sql/schema.h"
#include "storage/sql/vfs.h"
#include "storage/transaction_state.h"

namespace qm::storage {

Transaction::State::~State() {
    if (committed) return;
    // Closing the connection undoes the transaction, and also drops a cache that a failed write has spoiled.
    if (database.writing() ||
        sqlite3_exec(database.handle(), "ROLLBACK", nullptr, nullptr, nullptr) != SQLITE_OK)
        store.database_.reset();
}

Transaction::Transaction(Store& store, Access access, Sync /*sync*/)
    : state_(std::make_unique<State>(store)) {
    state_->snapshot = access == Access::read;
    // The turn keeps other commands out, so a deferred transaction can always become a writing one.
    state_->database.run("BEGIN");
    check_format(state_->database);
}

Transaction::~Transaction() = default;

bool Transaction::is_snapshot() const {
    return state_->snapshot;
}

void Transaction::commit(Sync /*sync*/) {
    if (is_snapshot()) return state_.reset();
    state_->segments.flush();
    state_->blocks.flush();
    state_->lanes.flush();
    state_->counter.flush();
    const bool only_removes = state_->taken_out && !state_->placed;
    set_spare_room(state_->database.handle(), only_removes ? SpareRoom::usable : SpareRoom::kept);
    state_->database.run("COMMIT");
    state_->committed = true;
    state_.reset();
}

std::optional<std::string> Transaction::record(std::string_view kind, std::string_view name) {
    Query query = state_->database.query("SELECT value FROM record WHERE kind=? AND name=?", kind, name);
    if (!query.step()) return std::nullopt;
    return std::string{query.bytes(0)};
}

std::vector<Record> Transaction::records(std::string_view kind, std::string_view prefix,
                                         std::string_view after, std::int64_t limit) {
    std::vector<Record> found;
    Query query =
        state_->database.query("SELECT name,value FROM record WHERE kind=? AND name>=? ORDER BY name", kind,
                               std::max(prefix, after));
    while (std::ssize(found) != limit && query.step() && query.bytes(0).starts_with(prefix))
        if (after.empty() || query.bytes(0) != after)
            found.push_back({std::string{query.bytes(0)}, std::string{query.bytes(1)}});
    return found;
}

void Transaction::put_record(std::string_view kind, std::string_view name, std::string_view value) {
    state_->database.run("REPLACE INTO record VALUES(?,?,?)", kind, name, Blob{value});
}

bool Transaction::erase_record(std::string_view kind, std::string_view name) {
    return state_->database.run("DELETE FROM record WHERE kind=? AND name=?", kind, name) > 0;
}

std::uint64_t Transaction::reserve_numbers(std::uint64_t count) {
    return static_cast<std::uint64_t>(state_->counter.reserve(static_cast<std::int64_t>(count)));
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

bool Transaction::has_claims(std::string_view queue) {
    return std::ranges::any_of(state_->lanes.of_queue(queue),
                               [&](const LaneRow* row) { return state_->claims.any_in(row->id); });
}

// Staged lanes belong to the queue with no name, and their tag is the number of their lock.

Staging Transaction::stage() {
    clear_dead_staging();
    const std::int64_t number = state_->counter.reserve(1);
    return {{"", Lane::Kind::staged, std::to_string(number)}, state_->claims.hold_staging(number)};
}

void Transaction::clear_dead_staging() {
    for (const LaneState& staged : lanes(""))
        if (staged.lane.kind == Lane::Kind::staged &&
            !state_->claims.staging_is_held(std::stoll(staged.lane.tag)))
            erase(staged.lane);
}

}  // namespace qm::storage
