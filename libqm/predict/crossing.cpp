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

void look_across(Neighbours& neighbours, Crossing& crossing, const Outbound& link) {
    try {
        const Peer peer = neighbours.locate(neighbours.open(crossing.from), crossing.sender, link.peer);
        crossing.peer = peer.name;
        crossing.reaches_home = peer.local;
        crossing.receiver = neighbours.check_receiver(peer, crossing.sender.channel);
    } catch (const Error& obstacle) {
        if (!crossing.obstacle) crossing.obstacle = obstacle;
    } catch (const storage::Failure&) {
        crossing.reaches_home = false;
        crossing.unreadable = current_error();
    }
}

}  // namespace

Crossing examine_crossing(Neighbours& neighbours, Transaction& tx, const Lane& lane, bool even_if_idle) {
    const std::vector<Sender> senders = list_senders(tx, lane.queue);
    const Sender* running = sender_for(tx, senders, lane);
    const auto idle = std::ranges::find(senders, lane, &Sender::lane);
    Crossing crossing{.from = tx.manager_name(), .sender = {.lane = lane}};
    if (running != nullptr || idle != senders.end()) crossing.sender = running != nullptr ? *running : *idle;
    crossing.peer = crossing.sender.peer;
    crossing.obstacle =
        running != nullptr ? check_transmission_queue(tx, *running) : no_running_sender(tx, senders, lane);
    if (running == nullptr && (!even_if_idle || idle == senders.end())) return crossing;

    const Outbound link = load_outbound(tx, crossing.sender.channel);
    look_across(neighbours, crossing, link);
    // No check shows that what is ahead in the line is stuck.
    const bool backed_up = link.in_flight() > 0 || tx.store().state(lane).depth > 0;
    if (!crossing.obstacle && link.trouble &&
        (link.diverged || (backed_up && (link.refused || link.in_flight() > 0))))
        crossing.obstacle = link.trouble->error();
    return crossing;
}

}  // namespace qm
