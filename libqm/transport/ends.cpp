#include "libqm/transport/ends.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/manager/agenda.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/objects/types.h"
#include "libqm/queues/message.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/call.h"
#include "libqm/state/roster.h"
#include "libqm/transport/cluster_senders.h"

namespace qm {
namespace {

/// MAXMSGL(0) leaves the limit to the queues.
std::size_t channel_length_limit(const Object& channel) {
    const auto limit = static_cast<std::size_t>(channel.number("MAXMSGL"));
    return limit == 0 ? longest_body : limit;
}

/// The channel that a transmission queue's trigger names: "" for any, and nothing if it has no trigger.
std::optional<std::string> triggered_channel(Transaction& tx, std::string_view queue_name) {
    const auto queue = find_object(tx, ObjectClass::queue, queue_name);
    if (!queue || queue->type != ObjectType::local_queue || queue->is("TRIGGER", "NO") ||
        queue->is("TRIGTYPE", "NONE"))
        return std::nullopt;
    if (!queue->text("TRIGDATA").empty()) return std::string{queue->text("TRIGDATA")};
    const auto process = find_object(tx, ObjectClass::process, queue->text("PROCESS"));
    return std::string{process ? process->text("USERDATA") : ""};
}

std::vector<Object> defined_channels(Transaction& tx, Senders which) {
    if (which == Senders::all) return list_objects(tx, ObjectClass::channel);
    const auto agenda = which == Senders::busy ? find_agenda(tx) : std::nullopt;
    std::vector<Object> channels;
    const auto read_busy = [&] {
        for (const std::string& queue : agenda->queues)
            std::ranges::move(channels_of_queue(tx, queue), std::back_inserter(channels));
    };
    if (agenda && !storage::damage_in(read_busy)) return channels;
    return readable_objects(tx, ObjectClass::channel).sound;
}

std::vector<Sender> senders_among(Transaction& tx, const std::vector<Object>& channels) {
    std::vector<Sender> senders;
    std::set<Lane> served;
    for (const Object& channel : channels) {
        if (!is_sender(channel.type) || channel.name == type_info(channel.type).pattern) continue;
        senders.push_back(describe_sender(tx, channel));
        if (senders.back().running) served.insert(senders.back().lane);
    }
    for (Sender& sender : senders) {
        if (sender.running || sender.stopped || served.contains(sender.lane)) continue;
        if (tx.store().depth(sender.lane.queue) == 0) continue;
        sender.running = is_triggered(tx, sender);
        if (sender.running) served.insert(sender.lane);
    }
    return senders;
}

}  // namespace

bool is_sender(ObjectType type) {
    return type == ObjectType::sender || type == ObjectType::server;
}

bool is_receiver(ObjectType type) {
    return type == ObjectType::receiver || type == ObjectType::requester ||
           type == ObjectType::cluster_receiver;
}

Sender describe_sender(Transaction& tx, const Object& channel) {
    const ChannelMode mode = channel_mode(tx, channel.name);
    // A cluster sender may be modelled on the receiver that it leads to, and needs no START.
    const bool clustered = !is_sender(channel.type);
    const auto caller = channel.type == ObjectType::server ? tx.find<Caller>(channel.name) : std::nullopt;
    return {.channel = channel.name,
            .type = clustered ? ObjectType::cluster_sender : channel.type,
            .lane = clustered ? cluster_lane(channel.name) : Lane{std::string{channel.text("XMITQ")}},
            .connection = std::string{channel.text("CONNAME")},
            .peer = caller ? caller->manager : "",
            .running = clustered ? mode != ChannelMode::stopped : mode == ChannelMode::started,
            .stopped = mode == ChannelMode::stopped,
            .uses_dead_letter_queue = channel.is("USEDLQ", "YES"),
            .max_length = channel_length_limit(channel),
            .retry_interval = std::chrono::seconds{std::max<std::int64_t>(channel.number("SHORTTMR"), 1)}};
}

std::vector<Sender> list_senders(Transaction& tx, Senders which) {
    std::vector<Sender> senders = senders_among(tx, defined_channels(tx, which));
    std::ranges::move(cluster_senders(tx, which), std::back_inserter(senders));
    return senders;
}

std::vector<Sender> list_senders(Transaction& tx, std::string_view queue) {
    if (queue.empty()) return list_senders(tx);
    std::vector<Sender> senders = senders_among(tx, channels_of_queue(tx, queue));
    if (queue == cluster_transmit_queue)
        std::ranges::move(cluster_senders(tx, Senders::all), std::back_inserter(senders));
    return senders;
}

bool is_triggered(Transaction& tx, const Sender& sender) {
    const auto triggered = triggered_channel(tx, sender.lane.queue);
    return triggered && (triggered->empty() || *triggered == sender.channel);
}

std::optional<Error> uncalled_server(const Sender& sender) {
    if (sender.type != ObjectType::server || !sender.connection.empty() || !sender.peer.empty())
        return std::nullopt;
    return Error{
        Reason::channel_not_available,
        fmt::format("server channel {} has no CONNAME, and no requester has called it", sender.channel),
        fmt::format("On the requester's manager, run: START CHANNEL({})", mqsc_quoted(sender.channel))};
}

Error no_running_sender(Transaction& tx, const std::vector<Sender>& senders, const Lane& lane) {
    const auto idle = std::ranges::find(senders, lane, &Sender::lane);
    if (idle == senders.end() && lane.queue == cluster_transmit_queue)
        return {Reason::channel_not_available, "no member of a cluster has the channel that they wait for",
                "They go when it rejoins. To send them elsewhere, use qmreroute."};
    if (idle == senders.end()) {
        // By custom, a transmission queue has the name of the manager that it leads to.
        const std::string channel =
            mqsc_quoted(fmt::format("{}.{}", tx.manager_name(), lane.queue).substr(0, longest_channel_name));
        return {Reason::channel_not_available, "no sender channel serves it",
                fmt::format("If it leads to the manager {}: {} && {}", lane.queue,
                            mqsc_line(tx.manager_name(),
                                      fmt::format("DEFINE CHANNEL({0}) CHLTYPE(SDR) CONNAME({1}) XMITQ({1})",
                                                  channel, mqsc_quoted(lane.queue))),
                            mqsc_line(tx.manager_name(), fmt::format("START CHANNEL({})", channel)))};
    }
    if (auto uncalled = uncalled_server(*idle); uncalled && !idle->stopped) return *uncalled;
    return {Reason::channel_not_available,
            fmt::format("channel {} is {}", idle->channel, idle->stopped ? "stopped" : "not started"),
            mqsc_line(tx.manager_name(), "START CHANNEL", idle->channel)};
}

std::optional<Error> check_transmission_queue(Transaction& tx, const Sender& sender) {
    if (auto fault = transmission_queue_fault(tx, sender.lane.queue)) return fault;
    const Object queue = require_object(tx, ObjectClass::queue, sender.lane.queue);
    if (queue.is("GET", "ENABLED")) return std::nullopt;
    return Error{
        Reason::get_inhibited,
        fmt::format("gets from transmission queue {} on {} are inhibited", queue.name, tx.manager_name()),
        alter_line(tx.manager_name(), queue, "GET(ENABLED)")};
}

Receiver open_receiver(Transaction& tx, std::string_view channel) {
    tx.require_running();
    const auto found = find_object(tx, ObjectClass::channel, channel);
    if (!found || !is_receiver(found->type))
        throw Error{Reason::unknown_channel_name,
                    fmt::format("{} has no receiver channel {}", tx.manager_name(), channel),
                    found ? "A channel of another type has that name there. Give the pair a new one."
                          : mqsc_line(tx.manager_name(), "DEFINE CHANNEL", channel, "CHLTYPE(RCVR)")};
    if (channel_mode(tx, channel) == ChannelMode::stopped)
        throw Error{Reason::channel_not_available,
                    fmt::format("receiver channel {} on {} is stopped", channel, tx.manager_name()),
                    mqsc_line(tx.manager_name(), "START CHANNEL", channel)};
    // The product of two nine-digit numbers of milliseconds would overflow.
    constexpr std::int64_t a_century_in_ms = std::int64_t{100} * 365 * 86'400'000;
    return {
        found->is("USEDLQ", "YES"), channel_length_limit(*found),
        std::chrono::milliseconds{std::min(found->number("MRRTY") * found->number("MRTMR"), a_century_in_ms)},
        found->type == ObjectType::cluster_receiver};
}

Error too_long_for_channel(std::string_view channel, std::size_t limit) {
    return {Reason::msg_too_big_for_channel,
            fmt::format("a message is longer than the MAXMSGL({}) of channel {}", limit, channel),
            "Raise MAXMSGL at both ends of the channel."};
}

}  // namespace qm
