#include "libqm/messages/trigger_monitor.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/delivery/dead_lettering.h"
#include "libqm/delivery/triggers.h"
#include "libqm/messages/backout.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/batches.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"

namespace qm {
namespace {

/// MQFB_TM_ERROR
constexpr Reason not_a_trigger_message{266};

}  // namespace

TriggerMonitor::TriggerMonitor(Manager& manager, std::string_view queue, Duration wait,
                               std::function<bool()> cancelled)
    : manager_(manager),
      getter_(manager, queue,
              {.wait = wait,
               .at_once = 1,
               .cancelled = std::move(cancelled),
               .from_head = true,
               .ready_at = rest_after_failure(std::nullopt),
               .is_trigger_monitor = true}) {}

bool TriggerMonitor::next() {
    claimed_ = &getter_.claim();
    return !claimed_->empty();
}

TriggerMessage TriggerMonitor::trigger() const {
    const Message message = first_message(*claimed_);
    const auto asked = TriggerMessage::from_mqtm(message.body);
    if (!asked)
        throw Error{
            not_a_trigger_message,
            fmt::format("message {} on {} is no trigger message", to_hex(message.id), getter_.queue()),
            "Put messages on the triggered queue, and not on its INITQ."};
    Snapshot tx{manager_};
    TriggerMessage trigger = trigger_for(tx, require_object(tx, ObjectClass::process, asked->process));
    if (trigger.application.empty())
        throw Error{program_cannot_be_started, fmt::format("process {} has no APPLICID", trigger.process),
                    "Name the program: ALTER PROCESS with APPLICID('/path/to/program')."};
    trigger.queue = asked->queue;
    trigger.data = asked->data;
    return trigger;
}

bool TriggerMonitor::has_dead_twin(Transaction& tx, const std::string& body) const {
    const auto twin = dead_.find(body);
    if (twin == dead_.end()) return false;
    const auto& [queue, id] = twin->second;
    const Route route = resolve(tx, {queue});
    return !route.failure &&
           count_selected(tx, visible_lanes(tx, route.queue().name), {.ids = std::vector{id}}) > 0;
}

std::string TriggerMonitor::reject(const Error& cause) {
    std::string dead_letter_queue;
    const Message message = first_message(*claimed_);
    const std::string body{message.body};
    getter_.settle_by([&](Transaction& tx, const Batches& claimed) {
        const Batch& batch = claimed.at(0);
        if (has_dead_twin(tx, body)) return tx.store().remove(batch);
        Delivery delivery{tx};
        const std::string& source = batch.lane().queue;
        dead_letter_queue =
            dead_letter(delivery, batch, cause, {source, tx.manager_name()}, {.source = source}).queue;
        if (!dead_letter_queue.empty() && cause.reason() != not_a_trigger_message)
            dead_[body] = {dead_letter_queue, message.id};
        if (dead_letter_queue.empty() && cause.reason() == not_a_trigger_message) {
            back_out(tx, batch, {consumer_failed, cause.what()});
        } else {
            tx.store().remove(batch);
        }
    });
    return dead_letter_queue;
}

}  // namespace qm
