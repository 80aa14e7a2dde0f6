#pragma once

#include "libqm/queues/filter.h"

namespace qm {

/// One pass over the selected messages of some lanes, in order, and in bounded steps of one transaction each.
/// It covers the messages present when it starts, so it always ends. Expired ones are discarded on the way.
class Scan {
public:
    /// A browse sees every message; a taker passes over those that a consumer has claimed.
    enum class Purpose { browse, take };

    Scan(Transaction& tx, const std::vector<Lane>& lanes, Selection selection, Purpose purpose);

    /// Leaves out what arrived at or after `horizon`.
    void end_at(std::int64_t horizon);

    /// Whether the pass is over.
    [[nodiscard]] bool done() const { return current_ >= cursors_.size() || exhausted(); }
    /// Whether the selection's limit has been reached.
    [[nodiscard]] bool exhausted() const { return left_ == 0; }

    /// Calls `visit` with each selected batch, without its bodies, until `most` messages have been given,
    /// the step has read as much as one should, or `visit` returns false. It may give none and not be done.
    void step(Transaction& tx, std::uint64_t most, const std::function<bool(Batch&)>& visit);
    /// One step's batches, with their bodies if `load` is set.
    Chunk read(Transaction& tx, bool load, std::uint64_t most = UINT64_MAX);
    /// Makes the next step start with these messages, the last that were given.
    void put_back(const Batch& batch);

    /// Starts another pass, with what is left of the limit.
    void restart(Transaction& tx, const std::vector<Lane>& lanes);
    /// As `restart`, but passes over the messages that the last pass has seen.
    void extend(Transaction& tx, const std::vector<Lane>& lanes);

    /// Where the pass stands in each lane that it has not finished, so that another process can take it up.
    [[nodiscard]] std::vector<storage::Cursor> place() const;
    void go_to(std::vector<storage::Cursor> place);

private:
    bool discard_if_expired(Transaction& tx, const Batch& batch) const;
    void keep_in_range(Batch& batch);

    Filter filter_;
    Purpose purpose_;
    std::vector<storage::Cursor> cursors_;
    std::size_t current_ = 0;
    std::uint64_t left_;
    /// For a range: how many messages have been numbered, and the lane and position after the last of them.
    std::uint64_t numbered_ = 0;
    std::pair<std::size_t, storage::Position> numbered_to_;
};

}  // namespace qm
