#include "libqm/transport/end_rules.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/base/text.h"
#include "libqm/transport/cluster_update.h"

namespace qm {

DeliveryRules sending_rules(Delivery& delivery, const Sender& sender, std::size_t max_length,
                            const Descriptor& descriptor, std::function<void(const Batch&)> carry) {
    const bool is_update = is_cluster_update(descriptor);
    // A cluster update on any other transmission queue was made by a user, so its header counts for nothing.
    const bool addressed =
        descriptor.transmission && (!is_update || sender.type == ObjectType::cluster_sender);
    const auto offer = [&delivery, &sender, addressed,
                        limit = is_update ? SIZE_MAX : max_length](Batch& batch) -> Outcome {
        if (!addressed)
            return {0, batch.size(),
                    Error{Reason::xmit_q_msg_error,
                          fmt::format("a message on transmission queue {} has no destination",
                                      sender.lane.queue)}};
        Outcome fit = sort_by_length(delivery.tx(), batch, limit);
        if (fit.refused > 0) fit.refusal = too_long_for_channel(sender.channel, limit);
        return fit;
    };
    return {.destination = addressed ? descriptor.transmission->destination
                                     : Address{sender.lane.queue, delivery.tx().manager_name()},
            .dead_letters = {.allowed = sender.uses_dead_letter_queue},
            .offer = offer,
            .after_delivering = std::move(carry)};
}

DeliveryRules receiving_rules(Delivery& delivery, const Receiver& receiver, std::string_view channel,
                              Descriptor& descriptor) {
    Transmission header = std::exchange(descriptor.transmission, std::nullopt).value_or(Transmission{});
    header.hops = std::min(header.hops, 2 * max_hops) + 1;
    const auto offer = [&delivery, channel, header, limit = receiver.max_length](Batch& batch) -> Outcome {
        if (header.hops >= max_hops && delivery.route(header.destination).onward)
            return {0, batch.size(),
                    Error{Reason::max_activities,
                          fmt::format("a message for {} has crossed {} channels, so its route is a loop",
                                      printable(to_string(header.destination)), max_hops),
                          "Follow the route with qmtrace, and correct the definition that leads back."}};
        const Outcome fit = sort_by_length(delivery.tx(), batch, limit);
        if (fit.accepted == 0) return {0, fit.refused, too_long_for_channel(channel, limit)};
        return delivery.put(header.destination, batch.first(fit.accepted), header.hops);
    };
    return {.destination = header.destination,
            .dead_letters = {.allowed = receiver.uses_dead_letter_queue, .hops = header.hops},
            .offer = offer};
}

}  // namespace qm
