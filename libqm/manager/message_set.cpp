#include "libqm/manager/message_set.h"

namespace qm {
namespace {

std::pair<std::pair<Time, MessageId>, std::size_t> locate(MessageId id, Time put_time) {
    const std::size_t place = std::exchange(id.bytes.back(), 0);
    return {{put_time, id}, place};
}

}  // namespace

void MessageSet::add(const MessageId& first, const storage::Bitmap& slots, Time put_time) {
    if (holds_all_) return;
    auto group = groups_.end();
    for (const storage::Slot slot : slots) {
        const auto [key, place] = locate(first + slot, put_time);
        if (group == groups_.end() || group->first != key) group = groups_.try_emplace(key).first;
        group->second.set(place);
    }
    if (groups_.size() > max_groups) add_all();
}

storage::Bitmap MessageSet::among(const MessageId& first, const storage::Bitmap& slots, Time put_time) const {
    if (holds_all_) return slots;
    storage::Bitmap held;
    auto group = groups_.end();
    for (const storage::Slot slot : slots) {
        const auto [key, place] = locate(first + slot, put_time);
        if (group == groups_.end() || group->first != key) group = groups_.find(key);
        if (group != groups_.end() && group->second.test(place)) held.add(slot);
    }
    return held;
}

}  // namespace qm
