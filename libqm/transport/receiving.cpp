#include "libqm/transport/receiving.h"

#include <fmt/format.h>

#include "libqm/base/excerpt.h"
#include "libqm/base/text.h"
#include "libqm/delivery/undeliverable.h"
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
    Transmission header = std::exchange(batch.descriptor.transmission, std::nullopt).value_or(Transmission{});
    header.hops = std::min(header.hops, 2 * max_hops) + 1;
    if (batch.descriptor.expired(tx_.now())) accept(batch, batch.size(), token);
    while (!batch.empty()) {
        const Outcome outcome = offer(receiver, batch, header);
        accept(batch, outcome.accepted, token);
        if (!outcome.refusal) {
            if (header.destination == link_.blocked) link_.blocked = {};
            continue;
        }
        const Error& cause = *outcome.refusal;
        if (should_wait(receiver, header.destination, cause)) {
            link_.receipt.trouble = StoredError::of(cause);
            return false;
        }
        const Outcome parked = give_up_on(delivery_, batch.first(outcome.refused), cause, header.destination,
                                          receiver.uses_dead_letter_queue, header.hops);
        accept(batch, parked.accepted, token);
        if (parked.accepted > 0) {
            link_.receipt.dead_lettered += parked.accepted;
            link_.receipt.dead_letter_reason = cause.reason();
            link_.receipt.dead_letter_destination = {
                excerpt(header.destination.queue, longest_descriptor_name),
                excerpt(header.destination.manager, longest_descriptor_text)};
        }
        if (parked.refusal) {
            refuse(*parked.refusal);
            return false;
        }
    }
    return true;
}

bool Receiving::deliver_cluster_updates(const Receiver& receiver, Batch& batch, const Token& token) {
    try {
        if (!receiver.clustered)
            throw Error{
                Reason::channel_config_error,
                fmt::format("channel {} on {} is not a cluster receiver", link_.channel, tx_.manager_name()),
                "Define it there with CHLTYPE(CLUSRCVR)."};
        for (; !batch.empty(); accept(batch, 1, token))
            take_cluster_update(tx_, link_.peer, batch.body(batch.slots().find(0)));
        return true;
    } catch (const Error& cause) {
        refuse(cause);
        return false;
    }
}

Outcome Receiving::offer(const Receiver& receiver, Batch& batch, const Transmission& header) {
    if (header.hops >= max_hops && delivery_.route(header.destination).onward)
        return {0, batch.size(),
                Error{Reason::max_activities,
                      fmt::format("a message for {} has crossed {} channels, so its route is a loop",
                                  printable(to_string(header.destination)), max_hops),
                      "Follow the route with qmtrace, and correct the definition that leads back."}};
    const Outcome fit = sort_by_length(tx_, batch, receiver.max_length);
    if (fit.accepted == 0) return {0, fit.refused, too_long_for_channel(link_.channel, receiver.max_length)};
    published_ = published_ || delivery_.route(header.destination).publishes();
    return delivery_.put(header.destination, batch.first(fit.accepted), header.hops);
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

void Receiving::accept(Batch& batch, std::size_t count, const Token& token) {
    if (count == 0) return;
    link_.traffic.bytes += batch.weight();
    batch.drop(batch.slots().first(count));
    link_.traffic.bytes -= batch.weight();
    link_.traffic.messages += count;
    link_.traffic.last = tx_.now();
    link_.receipt.accepted += count;
    link_.receipt.token = token;
    report_.received += count;
}

void Receiving::refuse(const Error& cause) {
    link_.receipt.closed = true;
    link_.receipt.trouble = StoredError::of(cause);
}

}  // namespace qm
