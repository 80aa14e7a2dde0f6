#include "libqm/delivery/undeliverable.h"

#include <fmt/format.h>

namespace qm {

Outcome give_up_on(Delivery& delivery, Batch batch, const Error& cause, const Address& destination,
                   bool uses_dead_letter_queue, std::uint32_t hops, std::string_view decider) {
    if (!uses_dead_letter_queue)
        return {0, batch.size(),
                Error{cause.reason(), fmt::format("{}, and {} has USEDLQ(NO)", cause.what(), decider),
                      cause.cure()}};
    Outcome outcome = delivery.dead_letter(std::move(batch), cause, destination, hops);
    if (outcome.refusal)
        outcome.refusal =
            Error{cause.reason(), fmt::format("{}, and {}", cause.what(), outcome.refusal->what()),
                  fmt::format("{}\nOr let it be dead-lettered: {}", cause.cure(), outcome.refusal->cure())};
    return outcome;
}

}  // namespace qm
