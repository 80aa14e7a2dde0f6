#include "libqm/messages/backout.h"

#include <fmt/format.h>

#include "libqm/delivery/delivery.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/queues/history.h"
#include "storage/system.h"

namespace qm {
namespace {

/// MQRC_BACKED_OUT
constexpr Reason backed_out{2003};

/// Puts the dead letter on the first of the queues that takes it.
void park(Transaction& tx, const Object& queue, const Batch& dead_letter, BackedOut& result) {
    const Object manager = manager_object(tx);
    Delivery delivery{tx};
    for (const std::string_view name : {queue.text("BOQNAME"), manager.text("DEADQ")}) {
        if (name.empty()) continue;
        const Address address{std::string{name}};
        const Route& route = delivery.route(address);
        if (!route.failure && route.queue().name == queue.name) continue;
        const Outcome outcome = delivery.put(address, Batch{dead_letter});
        if (!outcome.refusal) {
            result.moved_to = name;
            return;
        }
        result.refusals.push_back(*outcome.refusal);
    }
    if (result.refusals.empty())
        result.refusals.emplace_back(
            Reason::unknown_object_name,
            fmt::format("{} has no backout queue or dead-letter queue to pass the message to", queue.name),
            alter_line(tx.manager_name(), queue, "BOQNAME(queue)"));
}

}  // namespace

BackedOut back_out(Getter& getter, const std::string& detail) {
    BackedOut result;
    getter.settle_by([&](Transaction& tx, const Batch& claimed) {
        const Object queue = require_object(tx, ObjectClass::queue, claimed.lane().queue);
        const Address here{queue.name, tx.manager_name()};
        Batch batch = claimed;
        std::int32_t& count = batch.descriptor.backout_count;
        count = std::clamp(count, 0, INT32_MAX - 1) + 1;
        result = {.backout_count = count, .threshold = queue.number("BOTHRESH")};

        if (result.threshold > 0 && count >= result.threshold) {
            Batch dead_letter = batch;
            add_dead_letter_header(dead_letter.descriptor,
                                   failure_of({Reason::backout_threshold_reached, detail}, here, tx.now()));
            park(tx, queue, dead_letter, result);
            if (!result.moved_to.empty()) return tx.store().remove(claimed);
        }
        batch.descriptor.recovery.last_refusal = failure_of({backed_out, detail}, here, tx.now());
        tx.store().amend(batch);
    });
    return result;
}

void rest_backed_out(GetOptions& options, std::optional<Duration> rest) {
    options.selects_by_age = rest.has_value();
    if (rest) options.poll = std::clamp<Duration>(*rest, std::chrono::milliseconds{20}, options.poll);
    options.selection.descriptor_test = [rest,
                                         start = storage::system().now()](const Descriptor& descriptor) {
        const auto& refusal = descriptor.recovery.last_refusal;
        if (!refusal || Reason{refusal->reason} != backed_out) return true;
        const Time now = storage::system().now();
        // A time in the future means that the clock has been set back.
        return refusal->time < (rest ? now - *rest : start) || refusal->time > now;
    };
}

}  // namespace qm
