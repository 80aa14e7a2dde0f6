#include "libqm/messages/backout.h"

#include <algorithm>

#include "libqm/base/clock.h"
#include "libqm/delivery/dead_lettering.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/history.h"

namespace qm {

BackedOut back_out(Transaction& tx, const Batch& messages, const Error& cause, const Backoff& delay,
                   AtThreshold at_threshold) {
    const Object queue = require_object(tx, ObjectClass::queue, messages.lane().queue);
    const Address here{queue.name, tx.manager_name()};
    Batch batch = messages;
    std::int32_t& count = batch.descriptor.backout_count;
    count = std::clamp(count, 0, INT32_MAX - 1) + 1;
    batch.descriptor.due = {};
    BackedOut result{
        .id = batch.id(batch.slots().find(0)), .backout_count = count, .threshold = queue.number("BOTHRESH")};

    if (at_threshold == AtThreshold::moves && result.threshold > 0 && count >= result.threshold) {
        Delivery delivery{tx};
        const DeadLetterRules rules{.backout_queue = std::string{queue.text("BOQNAME")},
                                    .source = queue.name};
        while (!result.refusal) {
            DeadLetterOutcome parked =
                dead_letter(delivery, batch, {Reason::backout_threshold_reached, cause.what()}, here, rules);
            if (result.moved_to.empty()) result.moved_to = std::move(parked.queue);
            result.refusal = std::move(parked.refusal);
            if (parked.accepted > 0)
                tx.store().remove(messages.only(batch.split_off(parked.accepted).slots()));
            if (batch.empty()) return result;
        }
    }
    result.delay = delay.after(count);
    if (result.delay > Duration{0}) batch.descriptor.due = tx.now() + result.delay;
    batch.descriptor.recovery.last_refusal = failure_of(cause, here, tx.now());
    tx.store().amend(batch);
    return result;
}

std::function<Time(const Descriptor&)> rest_after_failure(std::optional<Duration> rest) {
    return [rest, start = current_time()](const Descriptor& descriptor) {
        const auto& refusal = descriptor.recovery.last_refusal;
        // A time in the future means that the clock has been set back.
        if (!refusal || Reason{refusal->reason} != consumer_failed || refusal->time > current_time())
            return Time{};
        if (!rest) return refusal->time < start ? Time{} : Time::max();
        // A delay that the failing consumer has stored with the message takes the place of the rest.
        return descriptor.due > refusal->time ? Time{} : refusal->time + *rest;
    };
}

}  // namespace qm
