#pragma once

#include <vector>

#include "libqm/manager/transaction.h"
#include "libqm/state/stored_error.h"

namespace qm {

/// Which of the messages that a manager sent, or was to send, one step found to be dead-lettered. It lets a
/// command that waits for confirmation tell its own from those of others.
struct DeadLetterNotice {
    static constexpr std::string_view record_kind = "dead-letter-notice";
    /// Only the latest are kept.
    static constexpr std::uint64_t kept = 256;

    struct Entry {
        MessageId first;
        storage::Bitmap slots;
        Time put_time;
        StoredError cause;
        /// They asked for that in place of being dead-lettered.
        bool discarded = false;

        static void fields(auto& field) {
            field(1, &Entry::first);
            field(2, &Entry::slots);
            field(3, &Entry::put_time);
            field(4, &Entry::cause);
            field(5, &Entry::discarded);
        }
    };

    /// Counts from 1, without gaps.
    std::uint64_t number = 0;
    std::vector<Entry> entries;
    /// Whether there were more than it lists.
    bool partial = false;

    void add(const Batch& dead, const StoredError& cause);

    static void fields(auto& field) {
        field(1, &DeadLetterNotice::number);
        field(2, &DeadLetterNotice::entries);
        field(3, &DeadLetterNotice::partial);
    }
};

/// Numbers and stores the notice, unless it is empty.
void post_notice(Transaction& tx, DeadLetterNotice notice);
/// The number of the latest, or 0.
std::uint64_t latest_notice(Transaction& tx);
/// Nothing if it is no longer kept.
std::optional<DeadLetterNotice> find_notice(Transaction& tx, std::uint64_t number);

}  // namespace qm
