#include "libqm/queues/history.h"

#include "libqm/base/excerpt.h"
#include "libqm/queues/limits.h"

namespace qm {

DeadLetter failure_of(const Error& cause, const Address& destination, Time time) {
    return {.reason = static_cast<std::int32_t>(cause.reason()),
            .destination = destination,
            .time = time,
            .detail = excerpt(cause.what(), longest_detail - 3),
            .put_appl_name = "qmkit"};
}

void add_dead_letter_header(Descriptor& descriptor, DeadLetter header) {
    retire_dead_letter_header(descriptor);
    descriptor.transmission.reset();
    descriptor.recovery.retried_on.clear();
    descriptor.dead_letter = std::move(header);
}

void retire_dead_letter_header(Descriptor& descriptor) {
    descriptor.recovery.last_refusal.reset();
    if (!descriptor.dead_letter) return;
    std::vector<DeadLetter>& history = descriptor.earlier_failures;
    history.push_back(std::move(*descriptor.dead_letter));
    descriptor.dead_letter.reset();
    if (history.size() > max_earlier_failures) history.erase(history.begin() + 1);
}

const DeadLetter* latest_failure(const Descriptor& descriptor) {
    if (descriptor.dead_letter) return &*descriptor.dead_letter;
    return descriptor.earlier_failures.empty() ? nullptr : &descriptor.earlier_failures.back();
}

Time failure_time(const Descriptor& descriptor) {
    const DeadLetter* failure = latest_failure(descriptor);
    return failure != nullptr && failure->time != Time{} ? failure->time : descriptor.put_time;
}

}  // namespace qm
