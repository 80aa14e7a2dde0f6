#pragma once

#include <deque>

#include "libqm/queues/message.h"

namespace qm {

/// Hands whole groups to a reader in pieces of the reader's size, and tells when each group is complete.
class GroupPieces {
public:
    /// The chunk is one that `GroupScan` gave.
    explicit GroupPieces(Chunk groups);

    [[nodiscard]] bool done() const { return waiting_.empty(); }
    /// Whether the reader has only a part of some group.
    [[nodiscard]] bool is_within_group() const { return !unfinished_.empty(); }

    /// The next messages, and at most `most`.
    [[nodiscard]] Chunk offer(std::uint64_t most) const;
    /// Notes that the reader has the next `count` messages. Returns the groups that it now has all of.
    Chunk accept(std::size_t count);

private:
    std::deque<storage::Batch> waiting_;
    std::vector<storage::Batch> unfinished_;
};

}  // namespace qm
