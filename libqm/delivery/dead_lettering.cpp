#include "libqm/delivery/dead_lettering.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/objects/topic_string.h"
#include "libqm/queues/history.h"

namespace qm {
namespace {

Error both(const Error& first, const Error& second, std::string_view otherwise) {
    return {first.reason(), fmt::format("{}, and {}", first.what(), second.what()),
            fmt::format("{}\n{}: {}", first.cure(), otherwise, second.cure())};
}

std::optional<Error> unfit_for_dead_letters(const Route& route, const Address& address,
                                            const DeadLetterRules& rules) {
    if (route.publishes())
        return not_a_queue(
            address, address.queue == rules.backout_queue ? "a backout queue" : "the dead-letter queue");
    if (route.failure || route.onward || route.queue().name != rules.source) return std::nullopt;
    return Error{Reason::max_activities,
                 fmt::format("{} leads back to {}, where the message is", address.queue, rules.source),
                 "Give that queue another BOQNAME."};
}

/// Whether the message answers a requester that has gone, with its temporary queue.
bool is_late_answer(const Descriptor& descriptor, const DeliveryRules& rules, const Error& cause) {
    const bool answers =
        descriptor.message_type == reply_message_type || descriptor.message_type == report_message_type;
    return cause.reason() == Reason::unknown_object_name &&
           (rules.was_temporary || (answers && rules.destination.queue.starts_with("AMQ.")));
}

}  // namespace

DeadLetterOutcome dead_letter(Delivery& delivery, const Batch& batch, const Error& cause,
                              const Address& destination, const DeadLetterRules& rules) {
    const Object& manager = delivery.manager();
    std::optional<Error> refusal;
    std::size_t refused = batch.size();
    for (const std::string& queue : {rules.backout_queue, std::string{manager.text("DEADQ")}}) {
        if (queue.empty()) continue;
        const Address address{queue};
        Outcome outcome{0, batch.size(), unfit_for_dead_letters(delivery.route(address), address, rules)};
        if (!outcome.refusal) {
            Batch letters = batch;
            add_dead_letter_header(letters.descriptor, failure_of(cause, destination, delivery.tx().now()));
            outcome = delivery.put(address, std::move(letters), rules.hops);
        }
        if (outcome.accepted > 0) return {{outcome.accepted}, queue};
        refused = std::min(refused, outcome.refused);
        refusal = refusal ? both(*refusal, *outcome.refusal, "Or") : *outcome.refusal;
    }
    if (!refusal)
        refusal = Error{Reason::unknown_object_name, fmt::format("{} has no dead-letter queue", manager.name),
                        alter_line(manager.name, manager, "DEADQ(SYSTEM.DEAD.LETTER.QUEUE)")};
    return {{0, refused, std::move(refusal)}};
}

bool keep_as_last_resort(Delivery& delivery, Batch batch, const Error& cause, const Address& destination) {
    Transaction& tx = delivery.tx();
    const auto queue = find_object(tx, ObjectClass::queue, last_resort_queue);
    if (!queue || queue->type != ObjectType::local_queue) return false;
    if (delivery.dry_run() != nullptr) return true;
    add_dead_letter_header(batch.descriptor, failure_of(cause, destination, tx.now()));
    tx.store().append({queue->name}, batch, storage::Order::priority);
    tx.note_dead_letters({tx.manager_name(), batch.size(), cause.reason(), destination});
    return true;
}

std::optional<Undeliverable> deliver_or_dead_letter(Delivery& delivery, Batch& batch,
                                                    const DeliveryRules& rules) {
    while (!batch.empty()) {
        const Outcome outcome = rules.offer
                                    ? rules.offer(batch)
                                    : delivery.put(rules.destination, Batch{batch}, rules.dead_letters.hops);
        if (outcome.accepted == batch.size()) {  // The usual case copies no descriptor.
            if (rules.after_delivering) rules.after_delivering(batch);
            batch.keep({});
            break;
        }
        const Batch delivered = batch.split_off(outcome.accepted);
        if (!delivered.empty() && rules.after_delivering) rules.after_delivering(delivered);
        if (!outcome.refusal) continue;

        const Error& cause = *outcome.refusal;
        if (rules.waits && rules.waits(cause)) return Undeliverable{outcome.refused, cause, true};
        const auto settle = [&](std::string_view queue) {
            const Batch gone = batch.split_off(outcome.refused);
            delivery.report(gone, ReportKind::exception, cause.reason());
            if (rules.after_dead_lettering) rules.after_dead_lettering(gone, cause, std::string{queue});
        };
        if (has_option(batch.descriptor, ReportOption::discard)) {
            settle("");
            continue;
        }
        // Its queue will never come back, so it must not stop a channel for want of a dead-letter queue.
        if (is_late_answer(batch.descriptor, rules, cause) &&
            (!rules.dead_letters.allowed || delivery.manager().is("DEADQ", "")) &&
            keep_as_last_resort(delivery, batch.first(outcome.refused), cause, rules.destination)) {
            settle(last_resort_queue);
            continue;
        }
        if (!rules.dead_letters.allowed)
            return Undeliverable{
                outcome.refused,
                {cause.reason(),
                 fmt::format("{}, and {} has USEDLQ(NO)", cause.what(), rules.dead_letters.decider),
                 cause.cure()}};
        const DeadLetterOutcome parked =
            dead_letter(delivery, batch.first(outcome.refused), cause, rules.destination, rules.dead_letters);
        if (parked.refusal)
            return Undeliverable{parked.refused, both(cause, *parked.refusal, "Or let it be dead-lettered")};
        const Batch dead = batch.split_off(parked.accepted);
        delivery.report(dead, ReportKind::exception, cause.reason());
        Transaction& tx = delivery.tx();
        if (delivery.dry_run() == nullptr)
            tx.note_dead_letters({tx.manager_name(), dead.size(), cause.reason(), rules.destination});
        if (rules.after_dead_lettering) rules.after_dead_lettering(dead, cause, parked.queue);
    }
    return std::nullopt;
}

}  // namespace qm
