#include "libqm/transport/status.h"

#include <algorithm>

#include "libqm/objects/catalog.h"
#include "libqm/rights/check.h"
#include "libqm/state/call.h"
#include "libqm/state/link.h"
#include "libqm/transport/ends.h"

namespace qm {
namespace {

/// Notes when the first waiting message was put. If that one is damaged, the channel cannot get past it.
void look_at_head(Transaction& tx, const Lane& lane, ChannelStatus& status) {
    try {
        storage::Cursor cursor{lane};
        if (const auto batch = tx.store().next(cursor)) status.oldest = batch->descriptor.put_time;
    } catch (const storage::Failure& failure) {
        if (failure.kind() != storage::Failure::Kind::damaged) throw;
        status.trouble = current_error();
    }
}

void add_traffic(ChannelStatus& status, const Traffic& traffic) {
    status.messages = traffic.messages;
    status.bytes = traffic.bytes;
    status.packets = traffic.packets;
    status.expired = traffic.expired;
    status.last_message = traffic.last;
}

ChannelStatus sender_status(Transaction& tx, const Sender& sender) {
    const Outbound link = load_outbound(tx, sender.channel);
    ChannelStatus status{.channel = sender.channel,
                         .type = sender.type,
                         .connection = sender.connection,
                         .peer = sender.peer.empty() ? link.peer : sender.peer,
                         .transmission_queue = sender.lane.queue,
                         .backlog = tx.store().state(sender.lane).depth,
                         .unacknowledged = link.in_flight(),
                         .started = channel_mode_time(tx, sender.channel)};
    add_traffic(status, link.traffic);
    status.expired = static_cast<std::uint64_t>(tx.store().state(sender.lane).history.expired);
    look_at_head(tx, link.unacked.empty() ? sender.lane : link.sent_lane(), status);
    if (sender.stopped) status.state = ChannelState::stopped;
    const bool unused = sender.type == ObjectType::cluster_sender && link.peer.empty();
    if (sender.running && !unused) status.state = ChannelState::running;
    if (link.trouble && (sender.running || link.recalling || link.diverged))
        status.trouble = link.trouble->error();
    if (status.trouble && !sender.stopped)
        status.state = link.paused ? ChannelState::paused : ChannelState::retrying;
    return status;
}

/// What a started requester has to add to the statuses from `first` on, which tell of what it has received.
void add_call_status(Transaction& tx, const Object& channel, std::vector<ChannelStatus>& statuses,
                     std::size_t first) {
    const auto call = tx.find<Call>(channel.name);
    if (!call) return;
    auto status = std::find_if(statuses.begin() + static_cast<std::ptrdiff_t>(first), statuses.end(),
                               [&](const ChannelStatus& one) {
                                   return one.peer.empty() || call->peer.empty() || one.peer == call->peer;
                               });
    if (status == statuses.end())
        status = statuses.insert(status, {.channel = channel.name, .type = channel.type});
    status->peer = call->peer;
    status->connection = channel.text("CONNAME");
    status->started = call->started;
    if (is_open(tx, *call)) {
        status->state = call->trouble ? ChannelState::retrying : ChannelState::requesting;
        if (call->trouble) status->trouble = call->trouble->error();
    } else if (status->state == ChannelState::inactive) {
        status->state = ChannelState::running;
    }
}

void add_receiver_statuses(Transaction& tx, const Object& channel, std::vector<ChannelStatus>& statuses) {
    const bool stopped = channel_mode(tx, channel.name) == ChannelMode::stopped;
    const ChannelStatus unheard{.channel = channel.name,
                                .type = channel.type,
                                .state = stopped ? ChannelState::stopped : ChannelState::inactive};
    // A sender that was created anew has a record for each key, and the latest counts.
    std::map<std::string, Inbound> latest;
    for (Inbound& link : tx.list<Inbound>(channel.name + " "))
        if (Inbound& known = latest[link.peer]; link.epoch >= known.epoch) known = std::move(link);
    const std::size_t first = statuses.size();
    if (latest.empty() && !channel.name.starts_with("SYSTEM.")) statuses.push_back(unheard);
    for (const auto& [peer, link] : latest) {
        ChannelStatus& status = statuses.emplace_back(unheard);
        status.peer = status.connection = peer;
        add_traffic(status, link.traffic);
        if (stopped) continue;
        status.state = link.receipt.closed ? ChannelState::inactive : ChannelState::running;
        if (link.receipt.closed || !link.receipt.trouble) continue;
        status.state = ChannelState::paused;
        status.trouble = link.receipt.trouble->error();
    }
    if (channel.type == ObjectType::requester) add_call_status(tx, channel, statuses, first);
}

}  // namespace

std::vector<ChannelStatus> channel_statuses(Transaction& tx) {
    std::vector<ChannelStatus> statuses;
    for (const Sender& sender : list_senders(tx)) statuses.push_back(sender_status(tx, sender));
    for (const Object& channel : list_objects(tx, ObjectClass::channel))
        if (is_receiver(channel.type)) add_receiver_statuses(tx, channel, statuses);
    std::ranges::stable_sort(statuses, {}, &ChannelStatus::channel);
    return statuses;
}

std::vector<ChannelStatus> statuses_of_channel(Transaction& tx, std::string_view name) {
    const auto channel = find_object(tx, ObjectClass::channel, name);
    std::vector<ChannelStatus> statuses;
    const bool may_send =
        !channel || !is_receiver(channel->type) || channel->type == ObjectType::cluster_receiver;
    // Only the channels that share its queue bear on whether it runs.
    if (may_send)
        for (const Sender& sender :
             list_senders(tx, channel && is_sender(channel->type) ? channel->text("XMITQ") : ""))
            if (sender.channel == name) statuses.push_back(sender_status(tx, sender));
    if (channel && is_receiver(channel->type)) add_receiver_statuses(tx, *channel, statuses);
    return statuses;
}

std::vector<ChannelStatus> channel_statuses(Manager& manager) {
    Snapshot tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    return channel_statuses(tx);
}

}  // namespace qm
