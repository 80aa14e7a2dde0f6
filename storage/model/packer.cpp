#include "storage/model/packer.h"

#include <algorithm>
#include <utility>

#include "storage/codec.h"

namespace qm::storage {

void Packer::describe(const Descriptor& descriptor, const MessageId& first_id) {
    encode_into(offered_, descriptor);
    describe_encoded(offered_, first_id);
}

void Packer::describe_encoded(std::string_view descriptor, const MessageId& first_id) {
    const bool ids_run_on =
        next_id_.empty() ? first_id.empty() : first_id.steps_after(next_id_) == open_count_;
    if (ids_run_on && descriptor == descriptor_) return;
    close_batch();
    descriptor_ = descriptor;
    next_id_ = first_id;
}

void Packer::repeat_id(const MessageId& id) {
    close_batch();
    next_id_ = id;
}

void Packer::add(std::string_view body) {
    if (!block_ || block_->data.size() + body.size() > Block::usual_bytes ||
        block_->ends.size() == Block::most_messages) {
        start_block();
        block_->data.reserve(std::max(Block::usual_bytes, body.size()));
    }
    block_->data.append(body);
    note_added(body.size());
}

void Packer::skip() {
    add({});
    open_gaps_.add(open_count_ - 1);
    --count_;
}

void Packer::adopt(std::string body) {
    if (body.size() <= Block::usual_bytes) return add(body);
    start_block();
    block_->data = std::move(body);
    note_added(block_->data.size());
}

Packed Packer::take() {
    close_batch();
    block_.reset();
    count_ = 0;
    weight_ = 0;
    // The next lot is likely to be as large.
    Packed next;
    next.runs_.reserve(packed_.runs_.capacity());
    next.descriptors_.reserve(packed_.descriptors_.capacity());
    return std::exchange(packed_, std::move(next));
}

void Packer::start_block() {
    close_batch();
    block_ = std::make_shared<Block>();
}

void Packer::note_added(std::size_t length) {
    block_->ends.push_back(static_cast<std::uint32_t>(block_->data.size()));
    open_longest_ = std::max(open_longest_, static_cast<std::uint32_t>(length));
    open_bytes_ += length;
    ++open_count_;
    ++count_;
    weight_ += length + sizeof(std::uint32_t);
}

void Packer::close_batch() {
    Bitmap slots = Bitmap::range(0, open_count_);
    if (!open_gaps_.empty()) slots -= std::exchange(open_gaps_, {});
    if (const std::size_t members = slots.count(); members > 0) {
        packed_.runs_.push_back(
            {.slice = {.offset = static_cast<std::uint32_t>(block_->ends.size()) - open_count_,
                       .slots = std::move(slots),
                       .first_id = next_id_,
                       .longest = open_longest_,
                       .typical = static_cast<std::uint32_t>(open_bytes_ / members)},
             .bodies = block_,
             .start = packed_.descriptors_.size(),
             .size = descriptor_.size()});
        packed_.descriptors_ += descriptor_;
        weight_ += sizeof(Packed::Run) + descriptor_.size();
    }
    if (!next_id_.empty()) next_id_ = next_id_ + open_count_;
    open_count_ = 0;
    open_longest_ = 0;
    open_bytes_ = 0;
}

}  // namespace qm::storage
