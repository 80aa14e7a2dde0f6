#include "libqm/queues/scan.h"

#include "libqm/queues/batches.h"
#include "libqm/queues/expiry.h"
#include "libqm/queues/expiry_watch.h"

namespace qm {
namespace {

// A step's bounds keep memory small, and other commands' wait for the store to milliseconds.
constexpr std::uint64_t step_bytes = 4 << 20;
constexpr std::size_t step_batches = 16384;
/// A chunk keeps its batches, and a getter may hold two chunks.
constexpr std::size_t chunk_batches = 4096;
/// A backout or a failed retry changes a message where it stands, and it may then match. Nothing tells a
/// consumer of that, so it reads everything again this often.
constexpr Duration reread_interval = std::chrono::minutes{1};

/// Moves the cursor to the next message that nobody has claimed.
void skip_claimed(Transaction& tx, storage::Cursor& cursor) {
    storage::Cursor ahead = cursor;
    ahead.unclaimed_only = true;
    const auto batch = tx.store().next(ahead);
    cursor.position = batch ? batch->position(batch->slots().find(0)) : ahead.position;
}

}  // namespace

Scan::Scan(Transaction& tx, const std::vector<Lane>& lanes, Selection selection, Purpose purpose)
    : Scan({}, std::move(selection), purpose) {
    restart(tx, lanes);
}

Scan::Scan(std::vector<storage::Cursor> place, Selection selection, Purpose purpose)
    : filter_(std::move(selection)),
      purpose_(purpose),
      cursors_(std::move(place)),
      left_(filter_.selection().limit.value_or(UINT64_MAX)) {
    if (filter_.selection().ids && filter_.selection().ids->empty()) left_ = 0;
    if (purpose == Purpose::consume) one_per_id_ = OnePerId{filter_.selection()};
}

void Scan::restart(Transaction& tx, const std::vector<Lane>& lanes) {
    const Selection& selection = filter_.selection();
    cursors_.clear();
    current_ = 0;
    numbered_ = 0;
    numbered_to_ = {};
    for (auto& [lane, passed] : passed_over_) passed.begin_pass(tx.now());
    for (const Lane& lane : lanes) {
        storage::Cursor& cursor =
            cursors_.emplace_back(storage::Cursor{.lane = lane,
                                                  .horizon = tx.store().state(lane).horizon,
                                                  .unclaimed_only = purpose_ == Purpose::take});
        if (selection.range) continue;  // It counts every message, so no index may pass over any.
        if (selection.ids && selection.ids->size() == 1 && !may_be_short(selection.ids->front()))
            cursor.id = selection.ids->front();
        cursor.correl_id = selection.correl_id;
    }
}

void Scan::rewind(Transaction& tx) {
    for (storage::Cursor& cursor : cursors_) cursor.position = 0;
    current_ = 0;
    for (auto& [lane, passed] : passed_over_) passed.begin_pass(tx.now());
}

Time Scan::next_look() const {
    Time first = Time::max();
    for (const auto& [lane, passed] : passed_over_) first = std::min(first, passed.next_look());
    return first;
}

void Scan::end_at(std::int64_t horizon) {
    for (storage::Cursor& cursor : cursors_) cursor.horizon = std::min(cursor.horizon, horizon);
}

void Scan::extend(Transaction& tx, const std::vector<Lane>& lanes) {
    const std::vector<storage::Cursor> before = cursors_;
    restart(tx, lanes);
    for (storage::Cursor& cursor : cursors_)
        for (const storage::Cursor& old : before)
            if (old.lane == cursor.lane && old.horizon <= cursor.horizon) cursor.floor = old.horizon;
}

void Scan::step(Transaction& tx, std::uint64_t most, const std::function<bool(Batch&)>& visit, bool load) {
    const std::uint64_t byte_limit = tx.store().bytes_read() + step_bytes;
    bool met_damage = false;
    const auto next_unless_damaged = [&, left_before = left_]() -> std::optional<Batch> {
        const storage::Position start = cursors_[current_].position;
        try {
            return next_batch(tx, load);
        } catch (const storage::Failure& failure) {
            cursors_[current_].position = start;
            if (failure.kind() != storage::Failure::Kind::damaged || left_ == left_before) throw;
        }
        met_damage = true;
        return std::nullopt;
    };
    for (std::size_t seen = 0;
         most > 0 && !done() && seen < step_batches && tx.store().bytes_read() < byte_limit; ++seen) {
        std::optional<Batch> batch = next_unless_damaged();
        if (met_damage) return;
        if (!batch) {
            ++current_;
            continue;
        }
        one_per_id_.drop_had(*batch);
        const std::uint64_t matching = batch->size();
        const std::uint64_t count = std::min({matching, most, left_});
        if (count == 0) continue;
        if (count < matching) {
            batch->keep(batch->slots().first(count));
            cursors_[current_].position = batch->position(batch->slots().span());
        }
        most -= count;
        left_ -= count;
        one_per_id_.note_had(*batch);
        if (!visit(*batch)) return;
    }
}

void Scan::finish(Transaction& tx, const std::function<void(Batch&)>& visit) {
    while (!done())
        step(tx, UINT64_MAX, [&](Batch& batch) {
            visit(batch);
            return true;
        });
}

void Scan::finish(Manager& manager, const std::function<void(Transaction&, Batch&)>& visit) {
    while (!done()) {
        Snapshot tx{manager};
        step(tx, UINT64_MAX, [&](Batch& batch) {
            visit(tx, batch);
            return true;
        });
        tx.commit();
    }
}

std::uint64_t Scan::count(Manager& manager) {
    std::uint64_t total = 0;
    finish(manager, [&](Transaction& /*tx*/, const Batch& batch) { total += batch.size(); });
    return total;
}

std::uint64_t count_selected(Transaction& tx, const std::vector<Lane>& lanes, Selection selection) {
    std::uint64_t total = 0;
    Scan scan{tx, lanes, std::move(selection), Scan::Purpose::browse};
    scan.finish(tx, [&](const Batch& batch) { total += batch.size(); });
    return total;
}

std::optional<Batch> Scan::next_batch(Transaction& tx, bool load) {
    std::optional<Batch> batch = purpose_ == Purpose::consume ? next_to_consume(tx) : next_selected(tx);
    if (load && batch && !batch->empty()) tx.store().load(*batch);
    return batch;
}

std::optional<Batch> Scan::next_selected(Transaction& tx) {
    auto batch = tx.store().next(cursors_[current_]);
    if (batch) keep_selected(tx, *batch);
    return batch;
}

std::optional<Batch> Scan::next_to_consume(Transaction& tx) {
    storage::Cursor& cursor = cursors_[current_];
    PassedOver& passed = passed_over_[cursor.lane];
    cursor.position = passed.skip(cursor.position);
    auto batch = tx.store().next(cursor);
    if (!batch) return batch;
    const storage::Position start = batch->position(batch->slots().find(0));
    if (const storage::Position resume = passed.skip(start); resume != start) {
        cursor.position = resume;
        batch->keep({});
        return batch;
    }

    const std::size_t present = batch->size();
    tx.store().drop_claimed(*batch);
    if (batch->empty()) skip_claimed(tx, cursor);
    // A claim may end at any time, and a range counts every message.
    const bool must_see_again = batch->size() < present || filter_.selection().range;
    Time until = tx.now() + reread_interval;
    if (const auto age = filter_.selection().older_than; age && batch->descriptor.put_time + *age > tx.now())
        until = std::min(until, batch->descriptor.put_time + *age);
    keep_selected(tx, *batch);
    if (const Time ready = batch->empty() || !ready_at_ ? Time{} : ready_at_(batch->descriptor);
        ready > tx.now()) {
        until = std::min(until, ready);
        batch->keep({});
    }
    batch->empty() && !must_see_again ? passed.add(start, cursor.position, until) : passed.leave_gap();
    return batch;
}

void Scan::keep_selected(Transaction& tx, Batch& batch) {
    if (batch.empty() || discard_if_expired(tx, batch)) return batch.keep({});
    if (filter_.selection().range) keep_in_range(batch);
    filter_.apply(tx, batch);
}

Chunk Scan::read(Transaction& tx, bool load, std::uint64_t most) {
    Chunk chunk;
    const auto take = [&](Batch& batch) {
        chunk.batches().push_back(std::move(batch));
        return chunk.batches().size() < chunk_batches;
    };
    step(tx, most, take, load);
    // A reader pays a checkpoint and a sync for each chunk, so it takes a second step where the first was
    // light on memory.
    if (load && !chunk.empty() && chunk.batches().size() < chunk_batches &&
        tx.store().bytes_read() < step_bytes + step_bytes / 8)
        storage::damage_in([&] { step(tx, most - chunk.size(), take, load); });
    return chunk;
}

void Scan::put_back(const Batch& batch) {
    if (batch.empty()) return;
    cursors_[current_].position = batch.position(batch.slots().find(0));
    left_ += batch.size();
    one_per_id_.forget(batch);
}

void Scan::give_back(const Chunk& chunk) {
    for (std::size_t index = chunk.batches().size(); index-- > 0;) {
        const Batch& batch = chunk.batches()[index];
        const auto cursor = std::ranges::find(cursors_, batch.lane(), &storage::Cursor::lane);
        current_ = static_cast<std::size_t>(cursor - cursors_.begin());
        put_back(batch);
        passed_over_[batch.lane()].leave_gap();
    }
}

std::vector<storage::Cursor> Scan::place() const {
    return {cursors_.begin() + static_cast<std::ptrdiff_t>(current_), cursors_.end()};
}

void Scan::go_to(std::vector<storage::Cursor> place) {
    cursors_ = std::move(place);
    current_ = 0;
}

/// Messages in flight are numbered, so they stay until they are acknowledged, and expire at the other end.
bool Scan::discard_if_expired(Transaction& tx, const Batch& batch) const {
    if (batch.lane().kind != Lane::Kind::ready || !batch.descriptor.expired(tx.now())) return false;
    if (batch.descriptor.dead_letter) {
        discard_expired(tx, batch.lane());
    } else if (purpose_ != Purpose::browse || !tx.store().has_claims(batch.lane().queue)) {
        keep_for_expiry_report(tx, batch);
        tx.store().remove_expired(batch);
    }
    return true;
}

void Scan::keep_in_range(Batch& batch) {
    const Selection::Range range = *filter_.selection().range;
    storage::Bitmap inside;
    for (const storage::Slot slot : batch.slots()) {
        // A message that is read again, after a step that ended early, was inside the range the first time.
        if (const std::pair at{current_, batch.position(slot)}; at >= numbered_to_) {
            if (numbered_ == range.last) break;
            numbered_to_ = {at.first, at.second + 1};
            if (++numbered_ < range.first) continue;
        }
        inside.add(slot);
    }
    if (inside.empty() && numbered_ == range.last) left_ = 0;
    batch.keep(inside);
}

}  // namespace qm
