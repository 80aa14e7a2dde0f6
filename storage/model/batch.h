#pragma once

#include <memory>

#include "storage/model/bitmap.h"
#include "storage/model/block.h"
#include "storage/model/descriptor.h"

namespace qm::storage {

struct Lane;

using BlockId = std::int64_t;
/// A message's place in its lane. Lower positions are delivered first, and none is used twice.
using Position = std::int64_t;
inline constexpr int arrival_bits = 56;
/// The arrival number within a position: see `LaneState::horizon`.
constexpr std::int64_t arrival_of(Position position) {
    return position & ((Position{1} << arrival_bits) - 1);
}

/// Some of the bodies of one block. Slot `n` is the block's body `offset + n`, has the id `first_id + n`
/// and stands at `position + n`.
struct Slice {
    Position position = 0;
    BlockId block = 0;
    std::uint32_t offset = 0;
    Bitmap slots;
    MessageId first_id;
    /// No body is longer, so most size checks read no block.
    std::uint32_t longest = 0;
    /// The mean length of a body.
    std::uint32_t typical = 0;
    /// Unless it is 0, each message has a part of its descriptor to itself, which stands this far behind its
    /// body in the block: see `Joiner`.
    std::uint32_t own_parts = 0;
};

/// How many different correlation ids one row of a lane can be found by.
inline constexpr std::size_t most_correl_ids = 240;

/// Messages that share a descriptor, in order. It is the unit in which messages are selected, routed and
/// moved, so that work is done per batch and not per message. A batch refers to its bodies, and is cheap to
/// copy and to divide.
class Batch {
public:
    Batch();

    Descriptor descriptor;

    [[nodiscard]] const Bitmap& slots() const { return slice_.slots; }
    [[nodiscard]] std::size_t size() const { return slice_.slots.count(); }
    [[nodiscard]] bool empty() const { return slice_.slots.empty(); }
    [[nodiscard]] MessageId id(Slot slot) const { return slice_.first_id + slot; }
    [[nodiscard]] Position position(Slot slot) const { return slice_.position + slot; }
    /// An upper bound for the length of any one body.
    [[nodiscard]] std::size_t longest() const { return slice_.longest; }
    /// An estimate of the bytes in all the bodies.
    [[nodiscard]] std::size_t weight() const { return size() * slice_.typical; }

    /// The lane that the batch was read from.
    [[nodiscard]] const Lane& lane() const { return *lane_; }

    /// Whether the bodies are in memory: see `Transaction::load`. They then outlive the transaction.
    [[nodiscard]] bool loaded() const { return bodies_ != nullptr; }
    /// Needs `loaded()`.
    [[nodiscard]] std::string_view body(Slot slot) const { return bodies_->body(slice_.offset + slot); }

    /// Whether a `Joiner` made it. `descriptor` is then only what the messages share: its properties follow
    /// their own, and its correlation id, if it has one, replaces theirs. `Transaction::next` gives no such
    /// batch.
    [[nodiscard]] bool is_joined() const { return slice_.own_parts > 0; }
    /// One message of a joined batch, with its whole descriptor, in slot 0. Needs `loaded()`.
    [[nodiscard]] Batch single(Slot slot) const;
    /// The correlation id of one message. Needs `loaded()` if the batch is joined.
    [[nodiscard]] MessageId correl_id(Slot slot) const;

    /// Keeps only the messages in `wanted`.
    void keep(const Bitmap& wanted) { slice_.slots &= wanted; }
    void drop(const Bitmap& unwanted) { slice_.slots -= unwanted; }
    /// A batch of only the messages in `wanted`.
    [[nodiscard]] Batch only(const Bitmap& wanted) const;
    /// A batch of the first `count` messages.
    [[nodiscard]] Batch first(std::size_t count) const { return only(slots().first(count)); }
    /// The same, and drops them from this batch.
    Batch split_off(std::size_t count);

    /// Gives the messages the ids from `id` on, slot by slot.
    void number_from(const MessageId& id) { slice_.first_id = id; }

private:
    [[nodiscard]] std::string_view own_part(Slot slot) const { return body(slot + slice_.own_parts); }

    friend class Joiner;
    friend class Packed;
    friend class Transaction;

    Slice slice_;
    std::shared_ptr<const Lane> lane_;  // null until the batch has been stored and read back
    std::shared_ptr<const Block> bodies_;
};

}  // namespace qm::storage
