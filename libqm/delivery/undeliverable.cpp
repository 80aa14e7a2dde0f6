#include "libqm/delivery/undeliverable.h"

#include <fmt/format.h>

#include "libqm/delivery/dead_lettering.h"

namespace qm {

Outcome give_up_on(Delivery& delivery, Batch batch, const Error& cause, const Address& destination,
                   bool uses_dead_letter_queue, std::uint32_t hops, std::string_view decider) {
    const std::size_t count = batch.size();
    const auto stuck = deliver_or_dead_letter(
        delivery, batch,
        {.destination = destination,
         .dead_letters = {.allowed = uses_dead_letter_queue, .decider = decider, .hops = hops},
         .offer = [&](Batch& rest) {
             return Outcome{0, rest.size(), cause};
         }});
    return stuck ? Outcome{count - batch.size(), stuck->count, stuck->cause} : Outcome{count};
}

}  // namespace qm
