#include "libqm/queues/id_set.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace qm {
namespace {

constexpr std::size_t short_id_bytes = 6;
constexpr std::uint64_t short_id_mask = (std::uint64_t{1} << (8 * short_id_bytes)) - 1;

/// Consecutive ids have consecutive numbers, so a whole batch is searched at once.
std::uint64_t short_number(const MessageId& id) {
    const bool has_random_tail = std::memcmp(id.bytes.data(), "QMK ", 4) == 0 && id.counter() > short_id_mask;
    return (id.counter() + (has_random_tail ? 0 : XXH3_64bits(id.bytes.data(), MessageId::counter_offset))) &
           short_id_mask;
}

}  // namespace

std::string short_id(const MessageId& id) {
    return fmt::format("{:012x}", short_number(id));
}

bool may_be_short(const MessageId& given) {
    return std::ranges::all_of(std::span{given.bytes}.subspan(short_id_bytes),
                               [](std::uint8_t byte) { return byte == 0; });
}

IdSet::IdSet(std::vector<MessageId> given) : given_(std::move(given)) {
    std::ranges::sort(given_);
    given_.erase(std::unique(given_.begin(), given_.end()), given_.end());
    for (std::size_t index = 0; index < given_.size(); ++index) {
        if (!may_be_short(given_[index])) continue;
        std::uint64_t number = 0;
        for (const std::uint8_t byte : std::span{given_[index].bytes}.first(short_id_bytes))
            number = number << 8U | byte;
        short_.emplace_back(number, index);
    }
}

void IdSet::find(const MessageId& first, std::uint64_t span,
                 const std::function<void(std::uint64_t, std::size_t)>& found) const {
    for (auto id = std::ranges::lower_bound(given_, first); id != given_.end(); ++id) {
        const std::uint64_t slot = id->steps_after(first).value_or(span);
        if (slot >= span) break;
        found(slot, static_cast<std::size_t>(id - given_.begin()));
    }
    if (short_.empty()) return;
    const std::uint64_t start = short_number(first);
    for (auto entry = std::ranges::lower_bound(short_, std::pair{start, std::size_t{0}});
         entry != short_.end() && entry->first - start < span; ++entry)
        found(entry->first - start, entry->second);
}

storage::Bitmap IdSet::slots_in(const storage::Batch& batch) const {
    storage::Bitmap slots;
    find(batch.id(0), batch.slots().span(),
         [&](std::uint64_t slot, std::size_t /*index*/) { slots.add(static_cast<storage::Slot>(slot)); });
    return slots &= batch.slots();
}

}  // namespace qm
