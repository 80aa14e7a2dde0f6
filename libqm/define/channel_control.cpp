#include "libqm/define/channel_control.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/backlog_note.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/lease.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/call.h"
#include "libqm/state/link.h"
#include "libqm/state/roster.h"
#include "libqm/transport/neighbours.h"
#include "libqm/transport/outbound.h"
#include "storage/files/file.h"

namespace qm {
namespace {

std::optional<Sender> find_sender(Transaction& tx, std::string_view channel) {
    const auto defined = find_object(tx, ObjectClass::channel, channel);
    if (defined && is_receiver(defined->type)) return std::nullopt;
    // Only the channels that share its queue bear on whether it runs.
    const bool has_queue = defined && find_attribute(defined->type, "XMITQ") != nullptr;
    std::vector<Sender> senders = list_senders(tx, has_queue ? defined->text("XMITQ") : "");
    const auto found = std::ranges::find(senders, channel, &Sender::channel);
    if (found != senders.end()) return std::move(*found);
    require_object(tx, ObjectClass::channel, channel);
    return std::nullopt;
}

Sender require_sender(Transaction& tx, std::string_view channel) {
    if (auto sender = find_sender(tx, channel)) return std::move(*sender);
    throw Error{Reason::option_not_valid_for_type, fmt::format("channel {} is not a sender", channel),
                "Give the command at the sending end."};
}

void check_startable(Transaction& tx, const Sender& sender) {
    if (auto fault = transmission_queue_fault(tx, sender.lane.queue)) throw Error{*fault};
    for (const Sender& other : list_senders(tx, sender.lane.queue))
        if (other.running && other.lane == sender.lane && other.channel != sender.channel)
            throw Error{Reason::object_in_use,
                        fmt::format("channel {} already serves transmission queue {}", other.channel,
                                    sender.lane.queue),
                        mqsc_line(tx.manager_name(), "STOP CHANNEL", other.channel)};
}

bool is_requester(Transaction& tx, std::string_view channel) {
    const auto defined = find_object(tx, ObjectClass::channel, channel);
    return defined && defined->type == ObjectType::requester;
}

/// It calls anew even if it is running, since the other end may have gone inactive meanwhile.
void start_requester(Transaction& tx, std::string_view channel) {
    tx.save(channel, Call{.channel = std::string{channel}, .started = tx.now()});
    tx.note_outgoing();
}

std::string ask_peer(Transaction& tx, Outbound& link) {
    if (link.unacked.empty()) return {};
    recall(tx, link);
    save_outbound(tx, link);
    return fmt::format("{} is asked what became of {} in flight. Those that it has not accepted stay on {}.",
                       link.peer, counted(link.in_flight(), "message"), link.queue);
}

std::string free_without_answer(Transaction& tx, Outbound& link) {
    const std::uint64_t doubtful = link.in_flight();
    release(tx, link);
    link.token = {};
    link.set_trouble(std::nullopt);
    save_outbound(tx, link);
    tx.note_outgoing();
    if (doubtful == 0) return {};
    return fmt::format("Freed {} on {} without word from {}: they may arrive twice.",
                       counted(doubtful, "message"), link.queue, link.peer);
}

}  // namespace

bool start_channel(Transaction& tx, std::string_view channel) {
    require_not_leased(tx, ObjectClass::channel, channel);
    const auto sender = find_sender(tx, channel);
    if (!sender) {
        set_channel_mode(tx, channel, ChannelMode::inactive);
        if (is_requester(tx, channel)) start_requester(tx, channel);
        return true;
    }
    // As in IBM MQ, starting a channel that is retrying makes it try now.
    if (channel_mode(tx, channel) == ChannelMode::started && !load_outbound(tx, channel).trouble)
        return false;
    check_startable(tx, *sender);
    // A server that is started here goes to its own CONNAME, if it has one.
    if (!sender->connection.empty()) tx.erase<Caller>(channel);
    set_channel_mode(tx, channel, ChannelMode::started);
    return true;
}

bool may_have_work(Transaction& tx, std::string_view channel) {
    const auto sender = find_sender(tx, channel);
    if (!sender) {
        const Home& home = tx.manager().home();
        return is_requester(tx, channel) || uses_clusters(tx) || !Backlog{home}.managers().empty() ||
               !storage::list_folder(home.inbox(tx.manager_name())).empty();
    }
    const Outbound link = load_outbound(tx, channel);
    return sender->type == ObjectType::cluster_sender || tx.store().depth(sender->lane.queue) > 0 ||
           !link.unacked.empty() || link.trouble;
}

bool stop_channel(Transaction& tx, std::string_view channel, ChannelMode mode) {
    require_not_leased(tx, ObjectClass::channel, channel);
    find_sender(tx, channel);
    const bool was_calling = tx.erase<Call>(channel);
    if (channel_mode(tx, channel) == mode) return was_calling;
    set_channel_mode(tx, channel, mode);
    return true;
}

std::string reset_channel(Transaction& tx, std::string_view channel) {
    // A receiver's numbers are what keeps out repeats, and it follows its sender into each new epoch.
    if (!find_sender(tx, channel)) return {};
    Outbound link = load_outbound(tx, channel);
    link.frees_if_peer_is_new = link.new_peer_key.has_value();
    return link.diverged || link.unacked.empty() ? free_without_answer(tx, link) : ask_peer(tx, link);
}

std::string resolve_channel(Transaction& tx, std::string_view channel, Resolution resolution) {
    require_sender(tx, channel);
    Outbound link = load_outbound(tx, channel);
    if (resolution == Resolution::backout) return free_without_answer(tx, link);
    if (link.diverged && link.trouble) throw link.trouble->error();
    return ask_peer(tx, link);
}

std::string ping_channel(Manager& manager, std::string_view channel) {
    Snapshot tx{manager};
    const Sender sender = require_sender(tx, channel);
    tx.commit();
    Neighbours neighbours{manager};
    const Peer peer = neighbours.locate(manager, sender);
    if (neighbours.check_receiver(peer, channel)) return {};
    return fmt::format("{} is trusted, but it is on another host, so its receiver was not checked.",
                       peer.name);
}

void forget_channel(Transaction& tx, const Object& channel) {
    if (const Outbound link = load_outbound(tx, channel.name); !link.unacked.empty())
        throw Error{
            Reason::object_in_use,
            fmt::format("channel {} has {} in flight", channel.name, counted(link.in_flight(), "message")),
            "Wait for the acknowledgement, or recall them: " +
                mqsc_line(tx.manager_name(), "RESET CHANNEL", channel.name)};
    forget_channel_mode(tx, channel.name);
    tx.erase<Call>(channel.name);
    tx.erase<Caller>(channel.name);
}

void note_restore(Transaction& tx) {
    for (const Sender& sender : list_senders(tx)) {
        Outbound link = load_outbound(tx, sender.channel);
        if (link.unacked.empty() && tx.store().state(sender.lane).depth == 0) {
            link.open = false;
            link.token = {};
        } else {
            mark_diverged(tx, link,
                          fmt::format("{} was restored from a backup, and the messages waiting on {} may "
                                      "have been delivered since",
                                      tx.manager_name(), sender.lane.queue));
        }
        save_outbound(tx, link);
    }
}

}  // namespace qm
