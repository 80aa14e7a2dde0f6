#include "libqm/jobs/headers.h"

#include "libqm/delivery/redirects.h"
#include "libqm/queues/history.h"

namespace qm {

NamedPlace original_place(const Descriptor& descriptor, Strip strip) {
    if (descriptor.dead_letter && (strips_dead_letter(strip) || !descriptor.transmission))
        return {descriptor.dead_letter->destination, true};
    return descriptor.transmission ? NamedPlace{descriptor.transmission->destination} : NamedPlace{};
}

NamedPlace named_place(const Descriptor& descriptor, const RerouteOptions& options) {
    NamedPlace place;
    if (options.aim == Aim::original) place = original_place(descriptor, options.strip);
    if (options.aim == Aim::sender) place.address = descriptor.reply_to;
    return place.address.queue.empty() ? NamedPlace{} : place;
}

void strip_headers(const Transaction& tx, Descriptor& descriptor, Strip strip, const NamedPlace& place) {
    auto transmission = std::exchange(descriptor.transmission, std::nullopt);
    if (strips_dead_letter(strip))
        place.retry ? mark_retried(tx, descriptor) : retire_dead_letter_header(descriptor);
    if (!strips_transmission(strip)) descriptor.transmission = std::move(transmission);
}

}  // namespace qm
