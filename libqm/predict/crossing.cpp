#include "libqm/predict/crossing.h"

#include "libqm/state/link.h"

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

NearEnd examine_near_end(Transaction& tx, const Lane& lane) {
    Crossing crossing{.from = tx.manager_name(), .sender = {.lane = lane}};
    const std::vector<Sender> senders = list_senders(tx, lane.queue);
    const Sender* sender = sender_for(tx, senders, lane);
    if (sender == nullptr) {
        if (const auto idle = std::ranges::find(senders, lane, &Sender::lane); idle != senders.end()) {
            crossing.sender = *idle;
            crossing.peer = idle->peer;
        }
        crossing.obstacle = no_running_sender(tx, senders, lane);
        return {std::move(crossing)};
    }
    crossing.sender = *sender;
    crossing.peer = sender->peer;
    crossing.obstacle = check_transmission_queue(tx, *sender);
    const Outbound link = load_outbound(tx, sender->channel);
    const bool backed_up = link.in_flight() > 0 || tx.store().state(lane).depth > 0;
    NearEnd near_end{.crossing = std::move(crossing), .looks_across = true, .last_peer = link.peer};
    if (link.trouble && (link.diverged || (backed_up && (link.refused || link.in_flight() > 0))))
        near_end.hold_up = link.trouble->error();
    return near_end;
}

Crossing examine_far_end(Neighbours& neighbours, Manager& manager, NearEnd near_end) {
    Crossing crossing = std::move(near_end.crossing);
    if (!near_end.looks_across) return crossing;
    try {
        const Peer peer = neighbours.locate(manager, crossing.sender, near_end.last_peer);
        crossing.peer = peer.name;
        crossing.receiver = neighbours.check_receiver(peer, crossing.sender.channel);
    } catch (const Error& obstacle) {
        if (!crossing.obstacle) crossing.obstacle = obstacle;
    }
    if (!crossing.obstacle) crossing.obstacle = std::move(near_end.hold_up);
    return crossing;
}

Crossing examine_crossing(Neighbours& neighbours, Manager& manager, const Lane& lane) {
    Snapshot tx{manager};
    NearEnd near_end = examine_near_end(tx, lane);
    tx.commit();
    return examine_far_end(neighbours, manager, std::move(near_end));
}

}  // namespace qm
