#include "libqm/transport/cluster_senders.h"

#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/state/link.h"
#include "libqm/state/repository.h"
#include "libqm/state/roster.h"

namespace qm {
namespace {

/// As in IBM MQ, a sender is modelled on the receiver that it leads to, once that is known.
std::optional<Sender> cluster_sender(Transaction& tx, const Roster& roster, const std::string& channel,
                                     const std::optional<Object>& defined, bool has_messages) {
    if (const ClusterPath* path = roster.path_by(channel); path != nullptr) {
        const auto member = find_member(tx, path->manager, path->cluster);
        if (!member) storage::codec::malformed();
        Sender sender = describe_sender(tx, *std::ranges::find(member->receivers, channel, &Object::name));
        sender.peer = path->manager;
        sender.to_repository = member->repository;
        return sender;
    }
    if (defined && defined->type == ObjectType::cluster_sender) return describe_sender(tx, *defined);
    if (!has_messages) return std::nullopt;
    Sender sender = describe_sender(tx, {.type = ObjectType::cluster_sender, .name = channel});
    sender.peer = load_outbound(tx, channel).peer;
    return sender.peer.empty() ? std::nullopt : std::optional{sender};
}

}  // namespace

std::vector<Sender> cluster_senders(Transaction& tx, Senders which) {
    if (!uses_clusters(tx)) return {};
    const Roster roster = load_roster(tx);
    std::map<std::string, bool> has_messages;
    for (const storage::LaneState& state : tx.store().lanes(cluster_transmit_queue))
        if (state.depth > 0) has_messages[state.lane.tag] = true;
    for (const Outbound& link : tx.list<Outbound>())
        if (link.trouble) has_messages.try_emplace(link.channel);
    if (which == Senders::all) {
        for (const ClusterPath& path : roster.paths) has_messages.try_emplace(path.channel);
        for (const Object& channel : list_objects(tx, ObjectClass::channel))
            if (channel.type == ObjectType::cluster_sender && channel.name != type_info(channel.type).pattern)
                has_messages.try_emplace(channel.name);
    }
    has_messages.erase("");

    std::vector<Sender> senders;
    for (const auto& [channel, waiting] : has_messages) {
        std::optional<Object> defined;
        const auto read = [&, &name = channel] { defined = find_object(tx, ObjectClass::channel, name); };
        // The state of a channel is kept under its name, so it cannot be two senders.
        if (storage::damage_in(read) || (defined && is_sender(defined->type))) continue;
        if (auto sender = cluster_sender(tx, roster, channel, defined, waiting))
            senders.push_back(std::move(*sender));
    }
    return senders;
}

bool is_cluster_sender(Transaction& tx, std::string_view channel) {
    return std::ranges::count(cluster_senders(tx, Senders::all), channel, &Sender::channel) > 0;
}

}  // namespace qm
