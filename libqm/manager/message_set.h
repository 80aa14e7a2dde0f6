#pragma once

#include <bitset>
#include <map>
#include <utility>

#include "storage/model/batch.h"

namespace qm {

/// Some messages, known by id and put time: users may repeat an id. It costs about a bit for each message of
/// a bulk put.
class MessageSet {
public:
    /// Past this many groups it gives up, and holds every message.
    static constexpr std::size_t max_groups = 1 << 16;

    void add(const MessageId& first, const storage::Bitmap& slots, Time put_time);
    /// Which of the messages with the ids `first + slot` it holds.
    [[nodiscard]] storage::Bitmap among(const MessageId& first, const storage::Bitmap& slots,
                                        Time put_time) const;
    [[nodiscard]] bool empty() const { return groups_.empty() && !holds_all_; }
    void add_all() {
        holds_all_ = true;
        groups_.clear();
    }

private:
    /// By put time, and by the id less its place among 256 consecutive ones.
    std::map<std::pair<Time, MessageId>, std::bitset<256>> groups_;
    bool holds_all_ = false;
};

}  // namespace qm
