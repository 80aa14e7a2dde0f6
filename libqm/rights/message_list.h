#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "storage/model/batch.h"

namespace qm {

/// The ids `first` up to, but not including, `first + count`.
struct IdRange {
    MessageId first;
    std::uint64_t count = 0;
};

/// Which messages an audit entry is about. Those that were put together take a few bytes in all.
class MessageList {
public:
    using Failures = std::vector<DeadLetter>;

    void add(const storage::Batch& batch) { add(batch, {}); }
    /// For messages that are being destroyed: it also keeps why and when they had failed, as nothing else
    /// will.
    void add_destroyed(const storage::Batch& batch);

    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// In the order in which they were added.
    void for_each(const std::function<void(const IdRange&, const Failures&)>& visit) const;

    static void fields(auto& field) {
        field(1, &MessageList::size_);
        field(2, &MessageList::groups_);
    }

private:
    struct Group {
        /// For each range: twice its count, plus one if the first 16 bytes of its ids are new; those bytes,
        /// if so; and how far its counter lies from the end of the range before. The numbers are varints.
        std::string ranges;
        Failures failures;

        static void fields(auto& field) {
            field(1, &Group::ranges);
            field(2, &Group::failures);
        }
    };

    void add(const storage::Batch& batch, Failures failures);
    void append(const IdRange& range);

    std::uint64_t size_ = 0;
    std::vector<Group> groups_;
    /// The last range, where its bytes start, and the end of the one before it: a neighbour extends it.
    IdRange last_;
    std::size_t last_offset_ = 0;
    MessageId end_before_last_;
};

}  // namespace qm
