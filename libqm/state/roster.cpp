#include "libqm/state/roster.h"

#include <map>

#include "libqm/objects/catalog.h"
#include "libqm/state/bulletin.h"
#include "libqm/state/link.h"
#include "libqm/state/repository.h"

// The roster and the chores are records of one kind, so that one look shows whether there is any.

namespace qm {
namespace {

constexpr std::string_view roster_name = "roster";

std::string_view chore_name(Chore chore) {
    return chore == Chore::publish ? "publish" : "tell";
}

ClusterPath path_to(const Member& member, const Object& receiver) {
    const auto number = [&](std::string_view name) {
        return static_cast<std::int32_t>(receiver.number(name));
    };
    return {member.manager,     member.cluster,     receiver.name,     member.suspended,
            number("CLWLRANK"), number("CLWLPRTY"), number("NETPRTY"), number("CLWLWGHT")};
}

struct UnsentCount {
    std::uint64_t messages = 0;

    static void fields(auto& field) { field(1, &UnsentCount::messages); }
};

std::string_view record_kind_of(Unsent how) {
    return how == Unsent::reallocated ? "cluster-reallocated" : "cluster-withdrawn";
}

}  // namespace

Lane cluster_lane(std::string_view channel) {
    return {std::string{cluster_transmit_queue}, Lane::Kind::ready, std::string{channel}};
}

bool Roster::is_in(std::string_view cluster) const {
    return std::ranges::find(clusters, cluster) != clusters.end();
}

std::span<const ClusterPath> Roster::paths_to(std::string_view manager) const {
    return {std::ranges::lower_bound(paths, manager, std::less{}, &ClusterPath::manager),
            std::ranges::upper_bound(paths, manager, std::less{}, &ClusterPath::manager)};
}

const ClusterPath* Roster::path_by(std::string_view channel) const {
    const auto found = std::ranges::find_if(
        paths, [&](const ClusterPath& path) { return path.channel == channel && path.rival.empty(); });
    return found == paths.end() ? nullptr : &*found;
}

Roster load_roster(Transaction& tx) {
    read_bulletins(tx);
    return tx.find<Roster>(roster_name).value_or(Roster{});
}

void rebuild_roster(Transaction& tx) {
    std::vector<Member> members = members_from(tx, "");
    Roster roster;
    std::set<std::string> own;
    std::set<std::string> informed;
    for (const Member& member : members) {
        if (member.is_live_repository() && member.heard != Time{}) informed.insert(member.cluster);
        if (member.manager != tx.manager_name()) continue;
        own.insert(member.cluster);
        if (member.present()) roster.clusters.push_back(member.cluster);
    }
    std::ranges::set_difference(roster.clusters, informed, std::back_inserter(roster.uninformed));

    // A channel's name belongs to the member that has been known longest.
    std::ranges::sort(members, {}, &Member::key_stamp);
    std::map<std::string, std::string> owners;
    for (const Member& member : members) {
        if (!member.present() || !own.contains(member.cluster)) continue;
        for (const Object& receiver : member.receivers) {
            const bool is_own = member.manager == tx.manager_name();
            ClusterPath& path =
                (is_own ? roster.own_paths : roster.paths).emplace_back(path_to(member, receiver));
            if (is_own) continue;
            const std::string& owner = owners.try_emplace(receiver.name, member.manager).first->second;
            if (owner != member.manager) path.rival = owner;
        }
    }
    std::ranges::sort(roster.paths, {}, [](const ClusterPath& path) {
        return std::tie(path.manager, path.cluster, path.channel);
    });
    tx.save(roster_name, roster);
}

bool uses_clusters(Transaction& tx) {
    return !tx.store().records(Roster::record_kind, {}, {}, 1).empty();
}

void add_chore(Transaction& tx, Chore chore) {
    tx.store().put_record(Roster::record_kind, chore_name(chore), "due");
    tx.note_outgoing();
}

bool has_chore(Transaction& tx, Chore chore) {
    return tx.store().record(Roster::record_kind, chore_name(chore)).has_value();
}

void end_chore(Transaction& tx, Chore chore) {
    tx.store().erase_record(Roster::record_kind, chore_name(chore));
}

ChannelState cluster_channel_state(Transaction& tx, std::string_view channel) {
    if (channel_mode(tx, channel) == ChannelMode::stopped) return ChannelState::stopped;
    const Outbound link = load_outbound(tx, channel);
    if (!link.trouble) return ChannelState::running;
    return link.paused ? ChannelState::paused : ChannelState::retrying;
}

void note_definition_change(Transaction& tx, const Object& object) {
    if (is_damaged(tx, class_of(object.type), object.name) && uses_clusters(tx))
        return add_chore(tx, Chore::publish);
    const bool is_queue = class_of(object.type) == ObjectClass::queue;
    const bool matters = is_queue || object.type == ObjectType::manager ||
                         object.type == ObjectType::namelist || object.type == ObjectType::cluster_sender ||
                         object.type == ObjectType::cluster_receiver;
    if (!matters) return;
    if (!names_cluster(object)) {
        if (!uses_clusters(tx)) return;
        if (is_queue && !names_cluster(find_object(tx, ObjectClass::queue, object.name).value_or(object)))
            return;
    }
    add_chore(tx, Chore::publish);
}

void count_unsent(Transaction& tx, Unsent how, std::string_view channel, std::uint64_t count) {
    if (count > 0)
        tx.store().put_record(record_kind_of(how), channel,
                              storage::encode(UnsentCount{unsent_from(tx, how, channel) + count}));
}

std::uint64_t unsent_from(Transaction& tx, Unsent how, std::string_view channel) {
    return storage::decode<UnsentCount>(tx.store().record(record_kind_of(how), channel).value_or(""))
        .messages;
}

}  // namespace qm
