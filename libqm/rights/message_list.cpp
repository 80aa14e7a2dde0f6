#include "libqm/rights/message_list.h"

#include <algorithm>
#include <cstring>
#include <protozero/buffer_string.hpp>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>

#include "storage/codec.h"

namespace qm {

void MessageList::add_destroyed(const storage::Batch& batch) {
    Failures failures;
    const auto keep = [&](const DeadLetter& failure) {
        failures.push_back({failure.reason, failure.destination, failure.time});
    };
    std::ranges::for_each(batch.descriptor.earlier_failures, keep);
    if (batch.descriptor.dead_letter) keep(*batch.descriptor.dead_letter);
    add(batch, std::move(failures));
}

void MessageList::add(const storage::Batch& batch, Failures failures) {
    if (groups_.empty() || groups_.back().failures != failures) groups_.push_back({{}, std::move(failures)});
    const storage::Bitmap& slots = batch.slots();
    for (storage::Slot start = slots.find(0), end = 0; start != storage::Bitmap::none;
         start = slots.find(end)) {
        for (end = start; slots.has(end);) ++end;
        append({batch.id(start), end - start});
    }
}

void MessageList::append(const IdRange& range) {
    std::string& bytes = groups_.back().ranges;
    size_ += range.count;
    if (!bytes.empty() && last_.first + last_.count == range.first) {
        last_.count += range.count;
        bytes.resize(last_offset_);
    } else {
        end_before_last_ = last_.first + last_.count;
        last_ = range;
        last_offset_ = bytes.size();
    }
    const auto* start = reinterpret_cast<const char*>(last_.first.bytes.data());
    const bool new_start = std::memcmp(start, end_before_last_.bytes.data(), MessageId::counter_offset) != 0;
    protozero::add_varint_to_buffer(&bytes, 2 * last_.count + (new_start ? 1 : 0));
    if (new_start) bytes.append(start, MessageId::counter_offset);
    protozero::add_varint_to_buffer(&bytes, protozero::encode_zigzag64(static_cast<std::int64_t>(
                                                last_.first.counter() - end_before_last_.counter())));
}

void MessageList::for_each(const std::function<void(const IdRange&, const Failures&)>& visit) const try {
    MessageId id;
    for (const Group& group : groups_) {
        const char* const end = group.ranges.data() + group.ranges.size();
        for (const char* next = group.ranges.data(); next != end;) {
            const std::uint64_t head = protozero::decode_varint(&next, end);
            if (head % 2 == 1) {
                if (end - next < std::ptrdiff_t{MessageId::counter_offset}) storage::codec::malformed();
                std::memcpy(id.bytes.data(), next, MessageId::counter_offset);
                next += MessageId::counter_offset;
            }
            id = id +
                 static_cast<std::uint64_t>(protozero::decode_zigzag64(protozero::decode_varint(&next, end)));
            visit({id, head / 2}, group.failures);
            id = id + head / 2;
        }
    }
} catch (const protozero::exception&) {
    storage::codec::malformed();
}

}  // namespace qm
