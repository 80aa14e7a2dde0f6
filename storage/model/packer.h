#pragma once

#include <memory>

#include "storage/model/packed.h"

namespace qm::storage {

/// Gathers new messages in memory, as batches over shared blocks. It needs no store.
class Packer {
public:
    /// Sets the descriptor of the messages that follow. They have consecutive ids from `first_id`;
    /// with an empty one, their batches are left for the caller to number.
    void describe(const Descriptor& descriptor, const MessageId& first_id = {});
    /// The same. `Packed::front` throws Failure if the bytes are no descriptor.
    void describe_encoded(std::string_view descriptor, const MessageId& first_id);
    /// Gives the next message this id, under the same descriptor.
    void repeat_id(const MessageId& id);
    void add(std::string_view body);
    /// Leaves out the next id, so that messages picked from one batch can stay one batch.
    void skip();
    /// As `add`, but a large body is taken over and not copied.
    void adopt(std::string body);

    [[nodiscard]] std::size_t count() const { return count_; }
    /// Roughly the memory held.
    [[nodiscard]] std::size_t weight() const { return weight_; }
    /// Hands over everything added so far. The descriptor stays in force.
    Packed take();

private:
    void start_block();
    void note_added(std::size_t length);
    void close_batch();

    /// The descriptor in force, encoded; and room for the next.
    std::string descriptor_, offered_;
    MessageId next_id_;
    std::shared_ptr<Block> block_;
    std::uint32_t open_count_ = 0;  // bodies at the end of block_ that are in no batch yet
    Bitmap open_gaps_;
    std::uint32_t open_longest_ = 0;
    std::size_t open_bytes_ = 0;
    Packed packed_;
    std::size_t count_ = 0;
    std::size_t weight_ = 0;
};

}  // namespace qm::storage
