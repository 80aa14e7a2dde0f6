#pragma once

#include "libqm/delivery/delivery.h"
#include "libqm/selector/selector.h"

// One subscriber's copy of some publications.

namespace qm {

Address destination_of(const Object& subscription);
bool is_durable(const Object& subscription);
/// Nothing if its SELECTOR is blank. Throws Error (2459).
std::optional<Selector> selector_of(const Object& subscription);

/// Publications on their way to one subscriber.
struct Copy {
    const Object& subscription;
    /// Whether what the subscriber's queue refuses may be dead-lettered: the topic's USEDLQ.
    bool uses_dead_letter_queue = true;
    /// Whether the publications were retained, and are older than the subscription.
    bool retained = false;
    std::uint32_t hops = 0;

    struct Result {
        std::uint64_t received = 0;
        /// Copies that could be neither put nor dead-lettered count as skipped.
        PublishTally amiss;
    };

    /// Puts the messages under new ids, with the descriptor that the subscription asks for. A dead letter
    /// names the subscriber's queue as its destination, so a retry reaches nobody else.
    Result send(Transaction& tx, Delivery& delivery, Batch batch) const;
};

}  // namespace qm
