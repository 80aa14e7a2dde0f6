#pragma once

#include <map>

#include "libqm/queues/filter.h"
#include "libqm/queues/one_per_id.h"
#include "libqm/queues/passed_over.h"

namespace qm {

/// One pass over the selected messages of some lanes, in order, and in bounded steps of one transaction each.
/// It covers the messages present when it starts, so it always ends. Expired ones are discarded on the way.
class Scan {
public:
    /// A browse sees every message; a taker passes over those that a consumer has claimed. A consumer is
    /// a taker that makes many passes, and remembers what it need not read again.
    enum class Purpose { browse, take, consume };

    Scan(Transaction& tx, const std::vector<Lane>& lanes, Selection selection, Purpose purpose);
    /// Takes up a pass from its `place`.
    Scan(std::vector<storage::Cursor> place, Selection selection, Purpose purpose);

    /// Leaves out what arrived at or after `horizon`.
    void end_at(std::int64_t horizon);

    /// For a consumer: leaves out each selected message until the time that `ready_at` gives for it.
    void hold_back_until(std::function<Time(const Descriptor&)> ready_at) { ready_at_ = std::move(ready_at); }
    /// For a consumer: when another pass may find something though nothing has changed.
    [[nodiscard]] Time next_look() const;
    /// For a consumer whose lanes are no longer the ones that it has read.
    void forget_passed_over() { passed_over_.clear(); }

    /// Whether the pass is over.
    [[nodiscard]] bool done() const { return current_ >= cursors_.size() || exhausted(); }
    /// Whether the selection's limit has been reached.
    [[nodiscard]] bool exhausted() const { return left_ == 0; }

    /// Calls `visit` with each selected batch, with its bodies if `load` is set, until `most` messages have
    /// been given, the step has read as much as one should, or `visit` returns false. It may give none and
    /// not be done. It ends before a damaged message, and the step that starts with that one throws Failure.
    void step(Transaction& tx, std::uint64_t most, const std::function<bool(Batch&)>& visit,
              bool load = false);
    /// Calls `visit` with each batch that is left: in one transaction, or with a snapshot for each step.
    void finish(Transaction& tx, const std::function<void(Batch&)>& visit);
    void finish(Manager& manager, const std::function<void(Transaction&, Batch&)>& visit);
    /// How many messages are left, with a snapshot for each step.
    std::uint64_t count(Manager& manager);
    /// One step's batches, with their bodies if `load` is set.
    Chunk read(Transaction& tx, bool load, std::uint64_t most = UINT64_MAX);
    /// Makes the next step start with these messages, the last that were given.
    void put_back(const Batch& batch);
    /// The same, for the end of what `read` gave.
    void give_back(const Chunk& chunk);

    /// Starts another pass, with what is left of the limit.
    void restart(Transaction& tx, const std::vector<Lane>& lanes);
    /// As `restart`, but covers only the messages that the last pass did.
    void rewind(Transaction& tx);
    /// As `restart`, but passes over the messages that the last pass has seen.
    void extend(Transaction& tx, const std::vector<Lane>& lanes);

    /// Where the pass stands in each lane that it has not finished, so that another process can take it up.
    [[nodiscard]] std::vector<storage::Cursor> place() const;
    void go_to(std::vector<storage::Cursor> place);

private:
    bool discard_if_expired(Transaction& tx, const Batch& batch) const;
    void keep_selected(Transaction& tx, Batch& batch);
    void keep_in_range(Batch& batch);
    /// The next batch of the current lane, cut down to the selected messages, which may be none.
    std::optional<Batch> next_batch(Transaction& tx, bool load);
    std::optional<Batch> next_selected(Transaction& tx);
    std::optional<Batch> next_to_consume(Transaction& tx);

    Filter filter_;
    Purpose purpose_;
    std::vector<storage::Cursor> cursors_;
    std::size_t current_ = 0;
    std::uint64_t left_;
    /// For a range: how many messages have been numbered, and the lane and position after the last of them.
    std::uint64_t numbered_ = 0;
    std::pair<std::size_t, storage::Position> numbered_to_;
    std::function<Time(const Descriptor&)> ready_at_;
    std::map<Lane, PassedOver> passed_over_;
    OnePerId one_per_id_;
};

/// How many messages of the lanes the selection finds, in one transaction.
std::uint64_t count_selected(Transaction& tx, const std::vector<Lane>& lanes, Selection selection);

}  // namespace qm
