#include "storage/model/joiner.h"

#include <algorithm>
#include <utility>

#include "storage/codec.h"

namespace qm::storage {
namespace {

/// Messages are read back one at a time, each at a cost that grows with their slice.
constexpr std::size_t most_joined = 1024;
/// Reading a descriptor reads its block, so that stays small.
constexpr std::size_t most_joined_bytes = 8 * Block::usual_bytes;
/// A longer batch shares its descriptor well enough as it is.
constexpr std::size_t longest_joined_run = 16;
/// Copies of a shorter part cost less than reading it from a block.
constexpr std::size_t least_lone_part = 256;

/// Takes a message's own part out of its descriptor. Nothing that stores a batch may act on these members.
Descriptor take_own_part(Descriptor& whole) {
    Descriptor own;
    const auto take = [&](auto... members) { (std::swap(own.*members, whole.*members), ...); };
    take(&Descriptor::correl_id, &Descriptor::properties, &Descriptor::reply_to, &Descriptor::user,
         &Descriptor::put_appl_name, &Descriptor::accounting_token, &Descriptor::appl_identity_data,
         &Descriptor::appl_origin_data);
    return own;
}

void add_to_block(Block& block, std::string_view bytes) {
    block.data.append(bytes);
    block.ends.push_back(static_cast<std::uint32_t>(block.data.size()));
}

}  // namespace

bool Joiner::add(const Batch& batch, bool may_join) {
    if (first_) return may_join && batches_ > 0 && gather(batch);
    first_ = batch;
    if (may_join) gather(batch);
    return true;
}

bool Joiner::gather(const Batch& batch) {
    const std::size_t count = batch.size(), before = bodies_.ends.size();
    const Slot lead = batch.slots().find(0);
    if (!batch.loaded() || batch.is_joined() || count > longest_joined_run ||
        batch.slots().span() - lead != count)
        return false;
    if (before > 0 && batch.id(lead) != first_->id(first_->slots().find(0)) + before) return false;
    const bool has_correl_ids = has_correl_ids_ || !batch.descriptor.correl_id.empty();
    if (before + count > std::min(most_, has_correl_ids ? most_correl_ids : most_joined)) return false;

    Descriptor shared = batch.descriptor;
    const std::string own = encode(take_own_part(shared));
    if (before > 0 && shared != shared_) return false;
    if (bodies_.data.size() + own_parts_.data.size() + count * (batch.longest() + own.size()) >
        most_joined_bytes)
        return false;

    shared_ = std::move(shared);
    has_correl_ids_ = has_correl_ids;
    ++batches_;
    for (const Slot slot : batch.slots()) {
        add_to_block(bodies_, batch.body(slot));
        add_to_block(own_parts_, own);
    }
    return true;
}

Batch Joiner::take() {
    Joiner done = std::exchange(*this, Joiner{most_});
    Batch& first = done.first_.value();
    if (done.batches_ == 0 || (done.batches_ == 1 && done.own_parts_.body(0).size() < least_lone_part))
        return std::move(first);

    const auto count = static_cast<std::uint32_t>(done.bodies_.ends.size());
    auto block = std::make_shared<Block>(std::move(done.bodies_));
    std::size_t longest = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        longest = std::max(longest, block->body(index).size());
        add_to_block(*block, done.own_parts_.body(index));
    }
    Batch joined;
    joined.descriptor = std::move(done.shared_);
    joined.slice_ = {.slots = Bitmap::range(0, count),
                     .first_id = first.id(first.slots().find(0)),
                     .longest = static_cast<std::uint32_t>(longest),
                     .typical = static_cast<std::uint32_t>(block->data.size() / count),
                     .own_parts = count};
    joined.bodies_ = std::move(block);
    return joined;
}

}  // namespace qm::storage
