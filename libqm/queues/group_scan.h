#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "libqm/queues/scan.h"

namespace qm {

/// Whether no message of its group comes after this one. A message in no group is a group of its own.
bool ends_group(const Descriptor& descriptor);

/// A pass over a queue that gives only whole groups: each in its logical order, and where its first message
/// stands. The segments of a message count as a group. The selection is asked about each group's first
/// message, and its limit counts groups.
class GroupScan {
public:
    /// A group is read into memory all at once.
    static constexpr std::size_t max_messages = 100'000;
    static constexpr std::size_t max_bytes = 1 << 30;

    /// A group is left alone until the time that `ready_at` gives for each of its messages.
    GroupScan(Transaction& tx, const std::vector<Lane>& lanes, Selection selection,
              std::function<Time(const Descriptor&)> ready_at);

    [[nodiscard]] bool done() const { return exhausted() || (scan_.done() && waiting_.empty()); }
    /// Whether the selection's limit has been reached.
    [[nodiscard]] bool exhausted() const { return left_ == 0; }
    /// Starts another pass, with what is left of the limit.
    void restart(Transaction& tx, const std::vector<Lane>& lanes);
    /// One step: groups of which no message is claimed, with their bodies, until there are `most` messages or
    /// more. It may give none and not be done. Throws Error (refused) at a group that is too large.
    Chunk read(Transaction& tx, std::uint64_t most);

private:
    /// A place in a group: the sequence number, and a segment's offset.
    using Order = std::pair<std::int64_t, std::int64_t>;

    /// Only its place is kept, since a whole queue may lie behind a group that is never completed.
    struct Member {
        std::size_t lane = 0;
        storage::Position position = 0;
        /// Nothing: it ends the group.
        std::optional<Order> next;
    };

    /// A group, or with no members a run of messages that are in none.
    struct Group {
        std::map<Order, Member> members;
        /// The first member that has not been seen. Nothing: it is whole.
        std::optional<Order> missing;
        std::size_t lane = 0;
        storage::Position start = 0, end = 0;
    };

    void note(const Batch& batch);
    void note_member(const Batch& batch, Member member);
    /// Each adds to the chunk, and returns how many groups that was.
    std::uint64_t read_group(Transaction& tx, const Group& group, Chunk& chunk);
    std::uint64_t read_run(Transaction& tx, Group& run, std::uint64_t most, Chunk& chunk);
    void keep_selected(Transaction& tx, Batch& batch) const;
    /// The first free messages from `start` on, if any lie before `end`.
    std::optional<Batch> batch_at(Transaction& tx, std::size_t lane, storage::Position start,
                                  storage::Position end) const;
    [[nodiscard]] bool is_ready(const Descriptor& descriptor, Time now) const;

    Scan scan_;
    Filter filter_;
    OnePerId one_per_id_;
    std::function<Time(const Descriptor&)> ready_at_;
    std::vector<Lane> lanes_;
    std::uint64_t left_;
    /// In the order of their first messages.
    std::deque<std::shared_ptr<Group>> waiting_;
    /// Several have one id if it has been used again. The oldest comes first.
    std::multimap<MessageId, std::shared_ptr<Group>> incomplete_;
};

}  // namespace qm
