#include "storage/model/packer.h"

#include <algorithm>
#include <utility>

#include "storage/model/members.h"

namespace qm::storage {

void Packer::describe(Descriptor descriptor, const MessageId& first_id) {
    const MessageId continuing_id = next_id_.empty() ? next_id_ : next_id_ + open_count_;
    if (first_id == continuing_id && descriptor == descriptor_) return;
    if (open_count_ > 0) close_batch(std::move(descriptor_));
    descriptor_ = std::move(descriptor);
    next_id_ = first_id;
    descriptor_weight_ = sizeof(Batch);
    visit_members(descriptor_, [this]<class T>(const T& member) {
        if constexpr (requires { member.capacity(); }) descriptor_weight_ += member.size() * sizeof member[0];
    });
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

std::vector<Batch> Packer::take() {
    if (open_count_ > 0) close_batch(descriptor_);
    block_.reset();
    count_ = 0;
    weight_ = 0;
    return std::exchange(batches_, {});
}

void Packer::start_block() {
    if (open_count_ > 0) close_batch(descriptor_);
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

void Packer::close_batch(Descriptor descriptor) {
    Batch& batch = batches_.emplace_back();
    batch.descriptor = std::move(descriptor);
    batch.bodies_ = block_;
    Bitmap slots = Bitmap::range(0, open_count_);
    slots -= std::exchange(open_gaps_, {});
    const std::size_t members = slots.count();
    batch.slice_ = {.offset = static_cast<std::uint32_t>(block_->ends.size()) - open_count_,
                    .slots = std::move(slots),
                    .first_id = next_id_,
                    .longest = open_longest_,
                    .typical = static_cast<std::uint32_t>(open_bytes_ / std::max<std::size_t>(members, 1))};
    if (members == 0) batches_.pop_back();
    if (!next_id_.empty()) next_id_ = next_id_ + open_count_;
    weight_ += descriptor_weight_;
    open_count_ = 0;
    open_longest_ = 0;
    open_bytes_ = 0;
}

}  // namespace qm::storage
