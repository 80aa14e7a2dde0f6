#pragma once

#include <functional>
#include <string>
#include <vector>

#include "storage/model/batch.h"

// Finding messages by their ids, whole or short.

namespace qm {

/// Twelve hex digits that stand for an id in a narrow table. They are its tail, if qmkit made it. Other ids
/// may all end alike, so their start is mixed in.
std::string short_id(const MessageId& id);

/// Whether the id, as it was typed, may have been a short one.
bool may_be_short(const MessageId& given);

/// The ids that a user has given. Each means the messages that have it, or have it as their short id.
class IdSet {
public:
    explicit IdSet(std::vector<MessageId> given = {});

    /// Sorted, and each once.
    [[nodiscard]] const std::vector<MessageId>& given() const { return given_; }

    /// Calls `found` for each of the messages `first + slot`, with `slot` below `span`, that is meant. It
    /// gets the slot, and the index of the id in `given`.
    void find(const MessageId& first, std::uint64_t span,
              const std::function<void(std::uint64_t slot, std::size_t index)>& found) const;
    /// The messages of the batch that are meant.
    [[nodiscard]] storage::Bitmap slots_in(const storage::Batch& batch) const;

private:
    std::vector<MessageId> given_;
    /// Those that may be short, as numbers, with their indexes. Sorted.
    std::vector<std::pair<std::uint64_t, std::size_t>> short_;
};

}  // namespace qm
