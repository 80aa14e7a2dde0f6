#include "libqm/channels/calls.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/define/channel_control.h"
#include "libqm/objects/catalog.h"
#include "libqm/rights/audit.h"
#include "libqm/state/call.h"
#include "libqm/transport/spool.h"

namespace qm {
namespace {

/// A requester has no SHORTTMR, so this is that attribute's default.
constexpr std::chrono::seconds call_interval{60};

void post_call(Manager& manager, Keyring& keys, const Peer& peer, const std::string& channel, CallStep step,
               std::optional<StoredError> refusal = std::nullopt) {
    post_packet(manager.home(), keys, peer.key,
                {.from = manager.name(),
                 .to = peer.name,
                 .channel = channel,
                 .receipt = Receipt{.closed = true, .trouble = std::move(refusal)},
                 .call = step});
}

Error unanswered_call(const Manager& manager, const Call& call) {
    return {
        Reason::host_not_available, fmt::format("{} has not answered the call", call.peer),
        fmt::format("Check that spool files are carried both ways, that qmchannel run is run there, and that "
                    "{} trusts {}.",
                    call.peer, manager.name())};
}

/// Returns the call as it stands afterwards.
Call place_call(Neighbours& neighbours, Manager& manager, Keyring& keys, Call call,
                const std::string& connection, Time now) {
    try {
        const Peer peer =
            neighbours.locate(manager, {.channel = call.channel, .connection = connection}, call.peer);
        if (peer.local) Snapshot{neighbours.open(peer.name), Sync::later}.require_running();
        post_call(manager, keys, peer, call.channel, CallStep::request);
        if (call.state != Call::State::unanswered || call.peer != peer.name)
            return {call.channel, call.started, Call::State::unanswered, peer.name, now};
        if (now - call.last_try < call_interval && now >= call.last_try) return call;
        call.trouble = StoredError::of(unanswered_call(manager, call));
    } catch (const std::exception&) {
        call.state = Call::State::failed;
        call.trouble = StoredError::of(current_error());
    }
    call.last_try = now;
    return call;
}

/// Throws Error, before it changes anything, if the channel cannot serve the caller.
void start_for_caller(Transaction& tx, const std::string& channel, const std::string& caller) {
    const auto found = find_object(tx, ObjectClass::channel, channel);
    if (!found || !is_sender(found->type))
        throw Error{Reason::unknown_channel_name,
                    fmt::format("{} has no server or sender channel {}", tx.manager_name(), channel),
                    found ? "A channel of another type has that name there. Give the pair a new one."
                          : mqsc_line(tx.manager_name(), "DEFINE CHANNEL", channel,
                                      fmt::format("CHLTYPE(SVR) XMITQ({})", mqsc_quoted(caller)))};
    const Sender sender = describe_sender(tx, *found);
    if (sender.stopped)
        throw Error{Reason::channel_not_available,
                    fmt::format("channel {} on {} is stopped", channel, tx.manager_name()),
                    mqsc_line(tx.manager_name(), "START CHANNEL", channel)};
    // A sender calls back its own CONNAME, whoever has asked.
    const bool serves = found->type == ObjectType::server;
    const std::string served = sender.peer.empty() ? load_outbound(tx, channel).peer : sender.peer;
    if (serves && sender.running && !served.empty() && served != caller)
        throw Error{Reason::object_in_use,
                    fmt::format("channel {} on {} is sending to {}", channel, tx.manager_name(), served),
                    mqsc_line(tx.manager_name(), "STOP CHANNEL", channel, "STATUS(INACTIVE)")};
    if (start_channel(tx, channel)) audit(tx, {"start channel", channel, "called by " + caller});
    if (serves) tx.save(channel, Caller{caller});
    tx.note_outgoing();
}

}  // namespace

std::set<std::string> place_calls(Neighbours& neighbours, Manager& manager, Keyring& keys, bool retry_now) {
    std::vector<std::pair<Call, std::string>> due;
    Time now;
    {
        Snapshot tx{manager, Sync::later};
        now = tx.now();
        for (Call& call : open_calls(tx)) {
            if (!retry_now && now >= call.last_try && now - call.last_try < call_interval) continue;
            std::string connection{require_object(tx, ObjectClass::channel, call.channel).text("CONNAME")};
            due.emplace_back(std::move(call), std::move(connection));
        }
    }
    std::set<std::string> called;
    for (const auto& [before, connection] : due) {
        const Call call = place_call(neighbours, manager, keys, before, connection, now);
        if (call.state == Call::State::unanswered) called.insert(call.peer);
        Transaction tx{manager};
        // The operator may have stopped the channel meanwhile.
        if (call != before && tx.find<Call>(call.channel) == before) tx.save(call.channel, call);
        tx.commit(Sync::later);
    }
    return called;
}

void take_call(Manager& manager, Keyring& keys, const Intake::CallPacket& packet) {
    const Envelope& envelope = packet.envelope;
    Transaction tx{manager};
    if (envelope.call == CallStep::answer) {
        auto call = tx.find<Call>(envelope.channel);
        if (!call || call->state != Call::State::unanswered || call->peer != envelope.from) return;
        call->trouble = envelope.receipt->trouble;
        call->state = call->trouble ? Call::State::failed : Call::State::accepted;
        tx.save(call->channel, *call);
        return tx.commit(Sync::later);
    }
    std::optional<StoredError> refusal;
    try {
        start_for_caller(tx, envelope.channel, envelope.from);
    } catch (const Error& error) {
        refusal = StoredError::of(error);
    }
    tx.commit();
    post_call(manager, keys, {envelope.from, packet.sender}, envelope.channel, CallStep::answer,
              std::move(refusal));
}

}  // namespace qm
