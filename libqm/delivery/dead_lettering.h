#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "libqm/delivery/delivery.h"

// The one policy for a message that its destination refuses. Channels, topics, backouts and replies all use
// it.

namespace qm {

/// Where messages go when their destination refuses them.
struct DeadLetterRules {
    /// The USEDLQ that applies, and what has it.
    bool allowed = true;
    std::string_view decider = "the channel";
    /// A queue to try before the manager's DEADQ: a BOQNAME.
    std::string backout_queue;
    /// The local queue that they are leaving, which cannot serve.
    std::string source;
    /// The channels that they have crossed.
    std::uint32_t hops = 0;
};

struct DeadLetterOutcome : Outcome {
    /// The queue that took them, as its definition names it.
    std::string queue;
};

/// Stores the batch's first messages on the first queue that takes any, under a header that gives `cause` and
/// `destination`. A topic never serves, as it may have no subscriber. If no queue takes them, the refusal
/// says why, and they must stay where they are.
DeadLetterOutcome dead_letter(Delivery& delivery, const Batch& batch, const Error& cause,
                              const Address& destination, const DeadLetterRules& rules);

inline constexpr std::string_view last_resort_queue = "SYSTEM.DEAD.LETTER.QUEUE";

/// Dead-letters the messages on `last_resort_queue`, whatever its limits. It is for answers and reports,
/// which have nowhere to wait. False if that queue has been deleted.
bool keep_as_last_resort(Delivery& delivery, Batch batch, const Error& cause, const Address& destination);

struct DeliveryRules {
    Address destination;
    DeadLetterRules dead_letters;
    /// The destination was a temporary queue when the messages were put.
    bool was_temporary = false;
    /// Offers the batch's first messages. By default they are put to `destination`.
    std::function<Outcome(Batch&)> offer;
    /// Whether to wait for a refusal to pass, in place of dead-lettering.
    std::function<bool(const Error&)> waits;
    /// Each hears of its messages in order, once they are stored. `queue` is empty for those that were
    /// discarded.
    std::function<void(const Batch&)> after_delivering;
    std::function<void(const Batch&, const Error& cause, const std::string& queue)> after_dead_lettering;
};

/// Messages that could be neither delivered nor dead-lettered.
struct Undeliverable {
    std::size_t count = 0;
    /// It keeps the reason of the first refusal, and gives both problems and both cures.
    Error cause;
    /// They were not offered to a dead-letter queue, as `DeliveryRules::waits` said so.
    bool waiting = false;
};

/// Delivers the messages in order, dead-letters those that are refused, and drops both from the batch. It
/// stops at the first that can go nowhere, which is then first in the batch. A refused message is discarded
/// only if its report options ask for that, and gets any exception report that they ask for.
std::optional<Undeliverable> deliver_or_dead_letter(Delivery& delivery, Batch& batch,
                                                    const DeliveryRules& rules);

}  // namespace qm
