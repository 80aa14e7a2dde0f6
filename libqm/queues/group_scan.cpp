#include "libqm/queues/group_scan.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "libqm/queues/batches.h"

namespace qm {
namespace {

constexpr std::int32_t segment_flag = 2, last_segment_flag = 4;
constexpr std::pair<std::int64_t, std::int64_t> first_in_group{1, 0};
/// A step takes no further group once it has this many.
constexpr std::size_t group_step_batches = 4096;
constexpr std::uint64_t group_step_bytes = 4 << 20;

bool has_further_segment(const Descriptor& descriptor) {
    return (descriptor.message_flags & (segment_flag | last_segment_flag)) == segment_flag;
}

bool is_part(const Descriptor& descriptor) {
    return descriptor.is_in_group() || (descriptor.message_flags & (segment_flag | last_segment_flag)) != 0;
}

[[noreturn]] void refuse_group(const Descriptor& descriptor) {
    throw Error{
        Exit::refused,
        fmt::format("group {} has over {} messages or {} bytes, and cannot be got whole",
                    to_hex(descriptor.group_id), GroupScan::max_messages, GroupScan::max_bytes),
        fmt::format("Get its messages one by one, with --where \"JMSXGroupID = 'ID:{}'\" and no --groups.",
                    to_hex(descriptor.group_id))};
}

}  // namespace

bool ends_group(const Descriptor& descriptor) {
    return !has_further_segment(descriptor) && (!descriptor.is_in_group() || descriptor.is_last_in_group());
}

GroupScan::GroupScan(Transaction& tx, const std::vector<Lane>& lanes, Selection selection,
                     std::function<Time(const Descriptor&)> ready_at)
    : scan_(tx, lanes, {}, Scan::Purpose::take),
      filter_(std::move(selection)),
      one_per_id_(filter_.selection()),
      ready_at_(std::move(ready_at)),
      lanes_(lanes),
      left_(filter_.selection().limit.value_or(UINT64_MAX)) {}

void GroupScan::restart(Transaction& tx, const std::vector<Lane>& lanes) {
    scan_.restart(tx, lanes);
    lanes_ = lanes;
    waiting_.clear();
    incomplete_.clear();
}

Chunk GroupScan::read(Transaction& tx, std::uint64_t most) {
    const auto wants_more = [&] {
        return waiting_.size() < std::min({most, left_, std::uint64_t{group_step_batches}}) ||
               waiting_.front()->missing;
    };
    if (wants_more())
        scan_.step(tx, UINT64_MAX, [&](const Batch& batch) {
            note(batch);
            return wants_more();
        });

    Chunk chunk;
    const std::uint64_t byte_limit = tx.store().bytes_read() + group_step_bytes;
    std::uint64_t messages = 0;
    for (std::size_t seen = 0; !waiting_.empty() && !exhausted() && messages < most &&
                               seen < group_step_batches && tx.store().bytes_read() < byte_limit;
         ++seen) {
        Group& group = *waiting_.front();
        if (group.missing && !scan_.done()) break;
        const std::size_t before = chunk.batches().size();
        if (group.members.empty()) {
            left_ -= read_run(tx, group, std::min(most - messages, left_), chunk);
        } else if (!group.missing) {
            left_ -= read_group(tx, group, chunk);
        }
        for (std::size_t added = before; added < chunk.batches().size(); ++added)
            messages += chunk.batches()[added].size();
        if (group.start == group.end) waiting_.pop_front();
    }
    return chunk;
}

void GroupScan::note(const Batch& batch) {
    const Descriptor& descriptor = batch.descriptor;
    const auto lane = static_cast<std::size_t>(std::ranges::find(lanes_, batch.lane()) - lanes_.begin());
    if (is_part(descriptor)) {
        for (const storage::Slot slot : batch.slots()) note_member(batch, {lane, batch.position(slot)});
        return;
    }
    const storage::Position start = batch.position(batch.slots().find(0));
    const storage::Position end = batch.position(batch.slots().span());
    if (Group* last = waiting_.empty() ? nullptr : waiting_.back().get();
        last != nullptr && last->members.empty() && last->lane == lane && last->end == start) {
        last->end = end;
    } else {
        waiting_.push_back(std::make_shared<Group>(Group{.lane = lane, .start = start, .end = end}));
    }
}

void GroupScan::note_member(const Batch& batch, Member member) {
    const Descriptor& descriptor = batch.descriptor;
    const Order order{descriptor.sequence_number, descriptor.segment_offset};
    if (has_further_segment(descriptor)) {
        const auto length = descriptor.original_length >= 0 ? descriptor.original_length
                                                            : static_cast<std::int64_t>(batch.longest());
        member.next = {order.first, order.second + std::max<std::int64_t>(length, 1)};
    } else if (!ends_group(descriptor)) {
        member.next = {order.first + 1, 0};
    }

    auto [entry, end] = incomplete_.equal_range(descriptor.group_id);
    while (entry != end && entry->second->members.contains(order)) ++entry;
    if (entry == end)
        entry = incomplete_.emplace(descriptor.group_id,
                                    std::make_shared<Group>(Group{.missing = first_in_group}));
    Group& group = *entry->second;
    group.members.emplace(order, member);
    if (order == first_in_group) waiting_.push_back(entry->second);
    while (group.missing && group.members.contains(*group.missing))
        group.missing = group.members[*group.missing].next;
    if (!group.missing) incomplete_.erase(entry);
}

/// Its members were seen in earlier transactions, and another consumer may have taken some since.
std::uint64_t GroupScan::read_group(Transaction& tx, const Group& group, Chunk& chunk) {
    std::vector<Batch> batches;
    std::size_t bytes = 0;
    for (std::optional order = first_in_group; order;) {
        const Member& member = group.members.at(*order);
        auto batch = batch_at(tx, member.lane, member.position, member.position + 1);
        if (batch && batches.empty()) keep_selected(tx, *batch);
        if (!batch || batch->empty() || !is_ready(batch->descriptor, tx.now())) return 0;
        bytes += batch->weight();
        if (batches.size() == max_messages || bytes > max_bytes) refuse_group(batch->descriptor);
        batches.push_back(std::move(*batch));
        order = member.next;
    }
    one_per_id_.note_had(batches.front());
    for (Batch& batch : batches) {
        tx.store().load(batch);
        chunk.batches().push_back(std::move(batch));
    }
    return 1;
}

/// It reads one batch, and leaves the rest of the run.
std::uint64_t GroupScan::read_run(Transaction& tx, Group& run, std::uint64_t most, Chunk& chunk) {
    auto batch = batch_at(tx, run.lane, run.start, run.end);
    run.start = batch ? batch->position(batch->slots().span()) : run.end;
    if (batch) keep_selected(tx, *batch);
    if (!batch || batch->empty() || !is_ready(batch->descriptor, tx.now())) return 0;
    if (batch->size() > most) {
        batch->keep(batch->slots().first(most));
        run.start = batch->position(batch->slots().span());
    }
    one_per_id_.note_had(*batch);
    tx.store().load(*batch);
    return chunk.batches().emplace_back(std::move(*batch)).size();
}

void GroupScan::keep_selected(Transaction& tx, Batch& batch) const {
    filter_.apply(tx, batch);
    one_per_id_.drop_had(batch);
}

std::optional<Batch> GroupScan::batch_at(Transaction& tx, std::size_t lane, storage::Position start,
                                         storage::Position end) const {
    storage::Cursor cursor{.lane = lanes_[lane], .unclaimed_only = true, .position = start};
    auto batch = tx.store().next(cursor);
    if (!batch || batch->position(batch->slots().find(0)) >= end) return std::nullopt;
    const storage::Position span =
        std::min<storage::Position>(end - batch->position(0), batch->slots().span());
    batch->keep(storage::Bitmap::range(0, static_cast<storage::Slot>(span)));
    return batch;
}

bool GroupScan::is_ready(const Descriptor& descriptor, Time now) const {
    return !descriptor.expired(now) && ready_at_(descriptor) <= now;
}

}  // namespace qm
