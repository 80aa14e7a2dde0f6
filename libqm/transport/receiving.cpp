#include "libqm/transport/receiving.h"

#include <fmt/format.h>

#include "libqm/base/excerpt.h"
#include "libqm/queues/expiry.h"
#include "libqm/queues/limits.h"
#include "libqm/transport/cluster_update.h"

namespace qm {

Receiving::Fate Receiving::take(const Envelope& envelope, const Unpack& unpack) {
    if (envelope.epoch > link_.epoch) {
        link_.epoch = envelope.epoch;
        link_.receipt = {.token = link_.receipt.token};
    }
    if (envelope.epoch < link_.epoch || link_.receipt.closed) return Fate::used;
    if (envelope.shipment) return take_shipment(*envelope.shipment, unpack);
    link_.receipt.closed = true;
    link_.receipt.trouble.reset();
    return Fate::used;
}

Receiving::Fate Receiving::take_shipment(const Shipment& shipment, const Unpack& unpack) {
    Receipt& receipt = link_.receipt;
    // An epoch's first shipment names the last token of the epoch before, if its sender knows how that ended.
    const bool opens_epoch = receipt.accepted == 0 && shipment.first == 1;
    const bool forked = opens_epoch && shipment.previous != Token{} && shipment.previous != receipt.token;
    if (forked || receipt.accepted < shipment.acknowledged) {
        receipt.state_lost = true;
        receipt.closed = true;
        return Fate::used;
    }
    if (shipment.first > receipt.accepted + 1) return Fate::early;
    const std::uint64_t had = receipt.accepted + 1 - shipment.first;
    // A shipment that does not follow on is from a sender that has lost its state. The receipt tells it so.
    const bool follows_on =
        opens_epoch || shipment.token == receipt.token || (had == 0 && shipment.previous == receipt.token);
    if (had >= shipment.count || !follows_on) return Fate::used;

    std::optional<Receiver> receiver;
    try {
        receiver = open_receiver(tx_, link_.channel);
    } catch (const Error& cause) {
        refuse(cause);
        return Fate::used;
    }
    handle_.from_cluster_channel = receiver->clustered;
    for (Batch& batch : unpack(had))
        if (!deliver(*receiver, batch, shipment.token)) return receipt.closed ? Fate::used : Fate::held;
    receipt.trouble.reset();
    ++link_.traffic.packets;
    return Fate::used;
}

bool Receiving::deliver(const Receiver& receiver, Batch& batch, const Token& token) {
    if (is_cluster_update(batch.descriptor)) return deliver_cluster_updates(receiver, batch, token);
    if (batch.descriptor.expired(tx_.now())) {
        link_.traffic.expired += batch.size();
        if (batch.descriptor.dead_letter) audit_expiry(tx_, link_.channel, batch);
        delivery_.report(batch, ReportKind::expiry);
        accept(batch, token);
        return true;
    }
    DeliveryRules rules = receiving_rules(delivery_, receiver, link_.channel, batch.descriptor);
    const Address& destination = rules.destination;
    published_ = published_ || delivery_.route(destination).publishes();
    const std::size_t count = batch.size();
    rules.waits = [&](const Error& cause) { return should_wait(receiver, destination, cause); };
    rules.after_delivering = [&](const Batch& delivered) {
        accept(delivered, token);
        if (delivered.size() == count && destination == link_.blocked) link_.blocked = {};
    };
    rules.after_dead_lettering = [&](const Batch& dead, const Error& cause, const std::string& queue) {
        Receipt& receipt = link_.receipt;
        receipt.add_dead_letters({receipt.accepted + 1, receipt.accepted + dead.size(), cause.reason()});
        if (!queue.empty()) note_dead_letters(dead.size(), cause, destination);
        accept(dead, token);
    };
    const auto stuck = deliver_or_dead_letter(delivery_, batch, rules);
    if (stuck && stuck->waiting) link_.receipt.trouble = StoredError::of(stuck->cause);
    if (stuck && !stuck->waiting) refuse(stuck->cause);
    return !stuck;
}

void Receiving::note_dead_letters(std::size_t count, const Error& cause, const Address& destination) {
    Receipt& receipt = link_.receipt;
    receipt.dead_lettered += count;
    receipt.dead_letter_reason = cause.reason();
    receipt.dead_letter_destination = {excerpt(destination.queue, longest_descriptor_name),
                                       excerpt(destination.manager, longest_descriptor_text)};
}

bool Receiving::deliver_cluster_updates(const Receiver& receiver, Batch& batch, const Token& token) {
    try {
        if (!receiver.clustered)
            throw Error{
                Reason::channel_config_error,
                fmt::format("channel {} on {} is not a cluster receiver", link_.channel, tx_.manager_name()),
                "Define it there with CHLTYPE(CLUSRCVR)."};
        for (; !batch.empty(); accept(batch.split_off(1), token))
            take_cluster_update(tx_, link_.peer, batch.body(batch.slots().find(0)));
        return true;
    } catch (const Error& cause) {
        refuse(cause);
        return false;
    }
}

/// The wait is one deadline for the destination, not one for each message: a million messages for a queue
/// that stays full must not take a million waits. Whoever comes next tries again.
bool Receiving::should_wait(const Receiver& receiver, const Address& destination, const Error& cause) {
    if (!is_temporary(cause.reason()) || receiver.patience == Duration{0}) return false;
    if (link_.blocked != destination || link_.blocked_since > tx_.now()) {
        link_.blocked = destination;
        link_.blocked_since = tx_.now();
    }
    return tx_.now() < link_.blocked_since + receiver.patience;
}

void Receiving::accept(const Batch& batch, const Token& token) {
    link_.traffic.bytes += batch.weight();
    link_.traffic.messages += batch.size();
    link_.traffic.last = tx_.now();
    link_.receipt.accepted += batch.size();
    link_.receipt.token = token;
    report_.received += batch.size();
}

void Receiving::refuse(const Error& cause) {
    link_.receipt.closed = true;
    link_.receipt.trouble = StoredError::of(cause);
}

}  // namespace qm
