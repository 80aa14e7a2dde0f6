#pragma once

#include <vector>

#include "libqm/delivery/mover.h"
#include "libqm/rights/message_list.h"

namespace qm {

/// Discards the selected messages that are now on the local queues that a pattern matches. Those that arrive
/// later stay, so the count that an operator has agreed to is never exceeded.
class Purge {
public:
    struct Count {
        std::string queue;
        /// The messages that were there at the start.
        std::uint64_t found = 0;
        std::uint64_t purged = 0;
        /// Those of them that stay, because a consumer or a channel holds them.
        std::uint64_t held = 0;
    };

    /// `pattern` is a shell pattern. It matches a SYSTEM. queue only if it starts with SYSTEM. itself.
    /// Changes nothing. Throws Error: 2085 for an unknown name without wildcards, 2035 without `clr` on each,
    /// or without `browse` if there is a selection. Its limit applies to each queue. If it names ids, `see`
    /// hears of each message that is found.
    Purge(Manager& manager, const std::string& pattern, const Selection& selection = {},
          const std::function<void(const MessageId&)>& see = {});
    Purge(const Purge&) = delete;
    Purge& operator=(const Purge&) = delete;

    /// In name order.
    [[nodiscard]] const std::vector<Count>& counts() const { return counts_; }
    void run();

private:
    /// For one queue: a pass that discards what can be taken, and one over all that is there.
    struct Passes {
        Mover discarding;
        Scan counting;
        /// How many messages went unread, as the queue is damaged.
        std::uint64_t cleared = 0;
    };

    [[nodiscard]] bool is_done(std::size_t index) const;
    /// One transaction's work on the queues from `first` on. Returns the index after the last that it
    /// reached.
    std::size_t step(std::size_t first);
    /// For a queue whose pass has met a damaged row. Throws Failure if only some messages were selected.
    void clear_damaged(Transaction& tx, std::size_t index, const std::string& damage);

    Manager& manager_;
    std::string selection_text_;
    bool takes_all_;
    std::vector<Count> counts_;
    /// By the same index.
    std::vector<Passes> passes_;
    /// What the last step has discarded.
    MessageList purged_;
};

}  // namespace qm
