#include "storage/sql/segment.h"

#include <algorithm>

namespace qm::storage {
namespace {

constexpr std::size_t most_segment_bytes = 16 << 10;
constexpr std::size_t entry_overhead = 64;

}  // namespace

void Entry::trim() {
    const Slot lead = slots.find(0);
    if (lead == 0 && slots.bytes().back() != '\0') return;
    slots = slots.shifted(-static_cast<std::int64_t>(lead));
    position += lead;
    offset += lead;
    first_id = first_id + lead;
}

std::string_view Segment::keep(std::string_view bytes) {
    if (!memory) memory = std::make_unique<std::pmr::monotonic_buffer_resource>();
    auto* copy = static_cast<char*>(memory->allocate(bytes.size(), 1));
    return {copy, bytes.copy(copy, bytes.size())};
}

void Segment::note_correl_id(const MessageId& correl_id) {
    if (!correl_id.empty()) correl_key.add(key_of_correl_id(correl_id));
}

RowKey Segment::id_key() const {
    MessageId lowest = entries.front().first_id;
    MessageId highest = lowest;
    for (const Entry& entry : entries) {
        lowest = std::min(lowest, entry.first_id);
        highest = std::max(highest, entry.first_id + (entry.slots.span() - 1));
    }
    const auto width = highest.steps_after(lowest);
    if (width && *width < Block::most_messages) return RowKey{key_of_ids(lowest, *width + 1)};
    RowKey key;
    for (const Entry& entry : entries) key.add(key_of_ids(entry.first_id, entry.slots.span()));
    return key;
}

bool Segment::well_formed() const {
    constexpr Position end_of_lane = make_position(11, 0);
    Position next = 0;
    for (const Entry& entry : entries) {
        const Slot span = entry.slots.span();
        if (span == 0 || span + std::size_t{entry.own_parts} > Block::most_messages) return false;
        if (entry.position < next || entry.position >= end_of_lane) return false;
        if (entry.block <= 0 || entry.block > INT64_MAX / 2) return false;
        next = entry.position + span;
    }
    return !entries.empty() && last < end_of_lane;
}

std::vector<Entry>::iterator Segment::seek(Position position) {
    for (std::size_t index = sought; index < std::min(sought + 2, entries.size()); ++index)
        if (entries[index].position == position && !entries[index].slots.empty())
            return entries.begin() + static_cast<std::ptrdiff_t>(sought = index);
    auto entry = std::ranges::upper_bound(entries, position, {}, &Entry::position);
    if (entry != entries.begin() && std::prev(entry)->position + std::prev(entry)->slots.span() > position)
        --entry;
    sought = static_cast<std::size_t>(entry - entries.begin());
    return entry;
}

bool SegmentBudget::admit(const Entry& entry, std::size_t correl_ids) {
    const std::size_t messages = messages_ + entry.slots.span();
    const std::size_t bytes = bytes_ + entry_overhead + entry.descriptor.size();
    if (bytes_ > 0 && (messages > Block::most_messages || bytes > most_segment_bytes ||
                       correl_ids_ + correl_ids > most_correl_ids))
        return false;
    correl_ids_ += correl_ids;
    messages_ = messages;
    bytes_ = bytes;
    return true;
}

}  // namespace qm::storage
