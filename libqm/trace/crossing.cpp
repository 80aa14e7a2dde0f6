#include "libqm/trace/crossing.h"

#include "libqm/channels/link.h"

namespace qm {
namespace {

/// The sender that would take a new message: one that runs, or else one that the message would trigger.
const Sender* sender_for(Transaction& tx, const std::vector<Sender>& senders, const Lane& lane) {
    for (const Sender& sender : senders)
        if (sender.lane == lane && sender.running) return &sender;
    for (const Sender& sender : senders)
        if (sender.lane == lane && !sender.stopped && is_triggered(tx, sender)) return &sender;
    return nullptr;
}

}  // namespace

Crossing examine_crossing(Neighbours& neighbours, Manager& manager, const Lane& lane) {
    Crossing crossing{.from = manager.name(), .sender = {.lane = lane}};
    Transaction tx{manager};
    const std::vector<Sender> senders = list_senders(tx, lane.queue);
    const Sender* sender = sender_for(tx, senders, lane);
    if (sender == nullptr) {
        if (const auto idle = std::ranges::find(senders, lane, &Sender::lane); idle != senders.end()) {
            crossing.sender = *idle;
            crossing.peer = idle->peer;
        }
        crossing.obstacle = no_running_sender(tx, senders, lane);
        return crossing;
    }
    crossing.sender = *sender;
    crossing.peer = sender->peer;
    crossing.obstacle = check_transmission_queue(tx, *sender);
    const Outbound link = load_outbound(tx, sender->channel);
    const bool backed_up = link.in_flight() > 0 || tx.store().state(lane).depth > 0;
    tx.commit();

    try {
        const Peer peer = neighbours.locate(manager, *sender, link.peer);
        crossing.peer = peer.name;
        crossing.receiver = neighbours.check_receiver(peer, sender->channel);
    } catch (const Error& obstacle) {
        if (!crossing.obstacle) crossing.obstacle = obstacle;
    }
    // Trouble that no check shows: what is ahead in the line is stuck.
    const bool held_up = link.diverged || (backed_up && (link.refused || link.in_flight() > 0));
    if (!crossing.obstacle && link.trouble && held_up) crossing.obstacle = link.trouble->error();
    return crossing;
}

}  // namespace qm
