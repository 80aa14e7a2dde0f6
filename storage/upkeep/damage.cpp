#include "storage/upkeep/damage.h"

#include <fmt/format.h>

namespace qm::storage {

IdRanges::IdRanges(const std::vector<Slice>& slices) {
    for (const Slice& slice : slices) add(slice);
}

void IdRanges::add(const Slice& slice) {
    for (const Slot slot : slice.slots) {
        const MessageId id = slice.first_id + slot;
        if (ranges_.empty() || id.steps_after(ranges_.back().first) != ranges_.back().count)
            ranges_.push_back({id});
        ++ranges_.back().count;
    }
}

std::uint64_t IdRanges::count() const {
    std::uint64_t total = 0;
    for (const IdRange& range : ranges_) total += range.count;
    return total;
}

std::string IdRanges::text() const {
    if (ranges_.empty()) return "some messages";
    std::vector<std::string> parts;
    for (const IdRange& range : ranges_) {
        parts.push_back(fmt::format("{:02x}", fmt::join(range.first.bytes, "")));
        if (const MessageId last = range.last(); range.count > 1)
            parts.back() += fmt::format(" to {:02x}", fmt::join(last.bytes, ""));
    }
    if (count() == 1) return fmt::format("1 message (id {})", parts.front());
    return fmt::format("{} messages (ids {})", count(), fmt::join(parts, ", "));
}

}  // namespace qm::storage
