#include "libqm/transport/sending.h"

#include <fmt/format.h>

#include <deque>

#include "libqm/base/names.h"
#include "libqm/queues/scan.h"
#include "libqm/state/dead_letter_notice.h"
#include "libqm/transport/end_rules.h"
#include "libqm/transport/former_keys.h"
#include "libqm/transport/outbound.h"
#include "libqm/transport/spool.h"

namespace qm {
namespace {

/// Small shipments share a transaction up to this size.
constexpr std::uint64_t shared_step_bytes = 1 << 20;
/// What a command sends again on one channel, if it came for something else. At least one packet goes.
constexpr std::size_t passing_resend_packets = 8;
constexpr std::uint64_t passing_resend_bytes = 1 << 20;

using Packets = std::span<const UnackedPacket>;

Packets passing_share(Packets packets) {
    std::size_t count = 0;
    for (std::uint64_t bytes = 0; count < std::min(packets.size(), passing_resend_packets); ++count) {
        bytes += packets[count].bytes;
        if (count > 0 && bytes > passing_resend_bytes) break;
    }
    return packets.first(count);
}

/// Epochs follow the clock where they can, so that one started after a restore is above all before it.
void start_epoch(Outbound& link, const Peer& peer, const Lane& lane, Time now) {
    link.epoch = std::max(link.epoch + 1, static_cast<std::uint64_t>(now.time_since_epoch().count()));
    link.open = true;
    link.acknowledged = 0;
    link.dead_lettered = 0;
    // The same peer can check the last token against its own. An empty one claims nothing.
    if (link.peer != peer.name || link.peer_key != peer.key) {
        link.token = {};
        link.allowance = 0;
    }
    link.peer = peer.name;
    link.peer_key = peer.key;
    link.queue = lane.queue;
    link.lane_tag = lane.tag;
}

bool leads_to(const Outbound& link, const Peer& peer, const Lane& lane) {
    return link.peer == peer.name && link.peer_key == peer.key && link.queue == lane.queue &&
           link.lane_tag == lane.tag;
}

Error silence(const Outbound& link, std::string_view manager) {
    return {
        Reason::host_not_available,
        fmt::format("{} has not answered {}", link.peer, link.recalling ? "a recall" : "the last packets"),
        fmt::format(
            "Check that spool files are carried both ways, that qmchannel run is run there, and that "
            "{0} trusts {1}. If {0} is gone for good, free the messages, which may then arrive twice: {2}",
            link.peer, manager,
            mqsc_line(manager,
                      fmt::format("RESOLVE CHANNEL({}) ACTION(BACKOUT)", mqsc_quoted(link.channel))))};
}

}  // namespace

void Sending::run_together(Manager& manager, std::span<Sending> channels) {
    std::deque<Sending*> waiting;
    const auto go_on_if = [&](Sending& channel, const auto& step) {
        try {
            if (step()) waiting.push_back(&channel);
        } catch (const storage::Failure& failure) {
            // Each of the other channels would wait as long for the store.
            if (failure.is_passing()) throw;
            channel.failure_ = std::current_exception();
        }
    };
    for (Sending& channel : channels) go_on_if(channel, [&] { return channel.begin(); });
    while (!waiting.empty()) {
        std::vector<std::pair<Sending*, Load>> loads;
        Transaction tx{manager};
        for (; !waiting.empty() && tx.store().bytes_read() < shared_step_bytes; waiting.pop_front())
            loads.emplace_back(waiting.front(), waiting.front()->take_load(tx));
        tx.commit();
        for (const auto& one : loads)
            go_on_if(*one.first, [&] {
                one.first->dispatch(one.second);
                return one.second.more;
            });
    }
}

bool Sending::begin() {
    reach();
    if (const auto* wanted = options_.only_for) {
        const bool leads_there = peer_ && wanted->contains(peer_->name);
        if (!leads_there && (before_.unacked.empty() || !wanted->contains(before_.peer))) return false;
    }
    if (!before_.unacked.empty()) {
        Transaction tx{manager_};
        Outbound link = load_outbound(tx, sender_.channel);
        const bool due = review_flight(tx, link);
        const Packets again = due && !link.recalling ? choose_resend(link) : Packets{};
        save_outbound(tx, link);
        tx.commit();
        if (due && link.recalling) post(link, std::nullopt, {});
        if (!again.empty()) resend(link, again);
        if (!link.unacked.empty()) addressee_ = link.peer;
    }
    if (sender_.running && !obstacle_ && before_.refused) has_room_ = finds_room();
    return sender_.running;
}

void Sending::reach() {
    try {
        if (!before_.unacked.empty())
            if (const auto holder = neighbours_.find(manager_, before_.peer)) key_in_flight_ = holder->key;
    } catch (const std::exception&) {
        // The link's own key must do, and a channel that still leads there meets the same failure below.
    }
    if (!sender_.running) return;
    try {
        peer_ = neighbours_.locate(manager_, sender_, before_.peer, &leads_);
        const auto receiver = neighbours_.check_receiver(*peer_, sender_.channel);
        max_length_ = std::min(sender_.max_length, receiver ? receiver->max_length : SIZE_MAX);
    } catch (const std::exception&) {
        obstacle_ = current_error();
    }
}

/// A clock that has gone back makes it due as well.
bool Sending::overdue(const Outbound& link, Time now) const {
    return now < link.last_try || now - link.last_try >= sender_.retry_interval;
}

bool Sending::review_flight(Transaction& tx, Outbound& link) {
    if (link.unacked.empty() || link.diverged) return false;
    if (key_in_flight_ == link.peer_key) {
        link.new_peer_key.reset();
    } else if (key_in_flight_ && key_in_flight_ != link.new_peer_key) {
        // Its answer to the recall will say whether it is still the same manager.
        link.new_peer_key = key_in_flight_;
        link.set_trouble(unexplained_key(link, manager_.name()));
        recall(tx, link);
    }
    // What went to the channel's old peer must be settled before anything goes to its new one.
    if (peer_ && !leads_to(link, *peer_, sender_.lane) && !link.recalling) recall(tx, link);
    if (!link.recalling && (!sender_.running || obstacle_)) return false;

    const Home& home = manager_.home();
    const bool local = home.has(link.peer);
    // A local peer answers before it removes a packet, so one that is gone and unanswered was never posted.
    const bool missing = local && options_.replace_missing &&
                         (link.recalling || !is_in_spool(home, link.peer, link.unacked.front().token)) &&
                         !has_unread_receipts(home, manager_.name());
    const bool late = overdue(link, tx.now());
    if (!missing && !late && !options_.resend_now) return link.resend_from > 0 && !link.recalling;
    if (late && link.last_try != Time{} && !link.paused && !link.new_peer_key)
        link.set_trouble(silence(link, manager_.name()));
    // After a failure of this end's own, what counts is how this attempt goes.
    if (link.last_try == Time{} && !link.recalling) link.set_trouble(std::nullopt);
    link.last_try = tx.now();
    link.resend_from = 0;
    resent_ = true;
    return true;
}

Packets Sending::choose_resend(Outbound& link) const {
    const Home& home = manager_.home();
    const bool local = home.has(link.peer);
    const Packets rest{std::ranges::lower_bound(link.unacked, std::exchange(link.resend_from, 0), {},
                                                &UnackedPacket::through),
                       link.unacked.end()};
    // A receiver that waits for room keeps its packets. The first is enough to make up for a lost answer.
    if (link.paused && !options_.resend_now) {
        const bool held = local && is_in_spool(home, link.peer, link.unacked.front().token);
        if (held || !local) return Packets{link.unacked}.first(held ? 0 : 1);
    }
    if (local || !options_.in_passing) return rest;
    const Packets share = passing_share(rest);
    if (share.size() < rest.size()) link.resend_from = share.back().through + 1;
    return share;
}

/// Shipments keep their bounds and tokens, less what has been acknowledged.
void Sending::resend(const Outbound& link, Packets chosen) {
    storage::Cursor cursor{link.sent_lane()};
    Shipment shipment{.first = link.acknowledged + 1, .token = link.token, .acknowledged = link.acknowledged};
    std::optional<Snapshot> tx;
    for (const UnackedPacket& packet : link.unacked) {
        if (packet.through > chosen.back().through) return;
        const bool goes = packet.through >= chosen.front().through;
        shipment.previous = std::exchange(shipment.token, packet.token);
        shipment.count = packet.through + 1 - shipment.first;
        if (!tx) {
            const Outbound now = load_outbound(tx.emplace(manager_), link.channel);
            if (!now.open || now.epoch != link.epoch) return;
        }
        std::vector<Batch> batches;
        for (std::uint64_t wanted = shipment.count; wanted > 0; wanted -= batches.back().size()) {
            auto batch = tx->store().next(cursor);
            if (!batch || batch->size() > wanted) storage::codec::malformed();
            if (goes) tx->store().load(*batch);
            batches.push_back(std::move(*batch));
        }
        if (goes) {
            tx.reset();
            post(link, shipment, batches);
        }
        shipment.first = packet.through + 1;
    }
}

/// A local queue that was full may have been drained, and nothing would tell this end. So it has the receiver
/// rehearse the next message.
bool Sending::finds_room() try {
    if (!peer_->local || sender_.type == ObjectType::cluster_sender || !before_.trouble ||
        before_.trouble->reason != Reason::q_full)
        return false;
    Snapshot here{manager_, Sync::later};
    if (here.now() - before_.last_try < std::chrono::seconds{1}) return false;
    storage::Cursor cursor{sender_.lane};
    const auto head = here.store().next(cursor);
    if (!head || head->descriptor.expired(here.now())) return true;
    Batch next = head->first(1);
    here.store().load(next);
    here.commit(Sync::later);

    Snapshot there{neighbours_.borrow(peer_->name), Sync::later};
    DryRun dry_run;
    Delivery delivery{there};
    delivery.store_nothing(dry_run);
    const Receiver receiver = open_receiver(there, sender_.channel);
    const DeliveryRules rules = receiving_rules(delivery, receiver, sender_.channel, next.descriptor);
    const auto stuck = deliver_or_dead_letter(delivery, next, rules);
    return !stuck || stuck->cause.reason() != Reason::q_full;
} catch (const std::exception&) {
    return true;  // A real try records what is wrong.
}

bool Sending::may_ship(Transaction& tx, Outbound& link) {
    if (link.diverged) return false;
    if (!obstacle_) obstacle_ = check_transmission_queue(tx, sender_);
    if (obstacle_) {
        link.set_trouble(obstacle_);
        return false;
    }
    if (!link.unacked.empty()) return !link.recalling && !window_is_full(link);
    // A cluster channel's refused messages move to other channels, and must not come straight back.
    const bool waiting =
        link.refused && leads_to(link, *peer_, sender_.lane) &&
        (sender_.type == ObjectType::cluster_sender || tx.store().state(sender_.lane).depth > 0);
    if (waiting && !options_.retry_now && !has_room_ && !overdue(link, tx.now())) return false;
    link.set_trouble(std::nullopt);
    return true;
}

/// Moves the next messages to the sent lane, and returns them. Those unfit to travel are dead-lettered here.
std::vector<Batch> Sending::gather(Transaction& tx, Outbound& link, bool& more) {
    Scan scan{tx, {sender_.lane}, {}, Scan::Purpose::take};
    scan.end_at(options_.horizon);
    Delivery delivery{tx};
    std::vector<Batch> cargo;
    std::optional<Error> blockage;
    DeadLetterNotice notice;
    const auto carry = [&](const Batch& fit) {
        const Batch& sent = cargo.emplace_back(fit);
        tx.store().append(link.sent_lane(), sent, storage::Order::arrival);
        tx.store().remove(sent);
    };
    std::uint64_t allowed = link.allowance > 0 ? link.allowance : UINT64_MAX;
    const auto send = [&](Batch& batch) {
        // Even an empty message counts for something.
        const std::uint64_t each = batch.weight() / batch.size() + sizeof(MessageId);
        if (batch.size() > allowed / each) batch.keep(batch.slots().first(allowed / each + 1));
        allowed -= std::min(allowed, each * batch.size());
        DeliveryRules rules = sending_rules(delivery, sender_, max_length_, batch.descriptor, carry);
        rules.after_dead_lettering = [&](const Batch& dead, const Error& cause, const std::string& queue) {
            tx.store().remove(dead);

            link.dead_letter_time = tx.now();
            link.dead_letter = StoredError{
                cause.reason(), fmt::format("{} {} a message: {}", manager_.name(),
                                            queue.empty() ? "discarded" : "dead-lettered", cause.what())};
            notice.add(dead, *link.dead_letter);
        };
        if (auto stuck = deliver_or_dead_letter(delivery, batch, rules)) blockage = std::move(stuck->cause);
        return !blockage && allowed > 0;
    };
    scan.step(tx, UINT64_MAX, send, true);
    post_notice(tx, notice);
    if (blockage) link.set_trouble(obstacle_ = blockage);
    more = !blockage && (allowed == 0 || !scan.done());
    return cargo;
}

Sending::Load Sending::take_load(Transaction& tx) {
    const std::uint64_t read_before = tx.store().bytes_read();
    Load load{load_outbound(tx, sender_.channel)};
    auto& [link, shipment, cargo, more] = load;
    if (may_ship(tx, link)) {
        if (!link.open || !leads_to(link, *peer_, sender_.lane))
            start_epoch(link, *peer_, sender_.lane, tx.now());
        cargo = gather(tx, link, more);
    }
    if (!cargo.empty()) {
        shipment = {.first = link.numbered() + 1,
                    .token = new_token(),
                    .previous = link.unacked.empty() ? link.token : link.unacked.back().token,
                    .acknowledged = link.acknowledged};
        for (const Batch& batch : cargo) shipment.count += batch.size();
        if (link.unacked.empty()) link.last_try = tx.now();
        link.unacked.push_back(
            {shipment.token, link.numbered() + shipment.count, tx.store().bytes_read() - read_before});
    }
    save_outbound(tx, link);
    return load;
}

void Sending::dispatch(const Load& load) {
    if (load.cargo.empty()) return;
    post(load.link, load.shipment, load.cargo);
    report_.sent += load.shipment.count;
}

void Sending::post(const Outbound& link, const std::optional<Shipment>& shipment,
                   std::span<const Batch> batches) {
    posted_.insert(post_packet(manager_.home(), keys_, link.new_peer_key.value_or(link.peer_key),
                               {manager_.name(), link.peer, link.channel, link.epoch, shipment}, batches));
    addressee_ = link.peer;
}

}  // namespace qm
