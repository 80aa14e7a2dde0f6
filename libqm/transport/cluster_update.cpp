#include "libqm/transport/cluster_update.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstring>

#include "libqm/base/names.h"
#include "libqm/manager/backlog_note.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/state/bulletin.h"
#include "libqm/state/repository.h"
#include "libqm/state/roster.h"
#include "libqm/transport/peers.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

constexpr std::string_view cluster_update_destination = "(repository)";
constexpr std::uint32_t cluster_update_version = 1;
/// In a smaller cluster, a bulletin would cost as much as it saves.
constexpr std::size_t fewest_members_for_bulletin = 7;

struct ClusterUpdate {
    std::uint32_t format_version = 0;
    /// It holds what its sender has stored after this stamp.
    std::uint64_t since = 0;
    /// Of one cluster, with the sender's own first.
    std::vector<Advert> adverts;

    static void fields(auto& field) {
        field(1, &ClusterUpdate::format_version);
        field(2, &ClusterUpdate::since);
        field(3, &ClusterUpdate::adverts);
    }
};

/// How far the other end of a channel has been told of a cluster.
struct Told {
    static constexpr std::string_view record_kind = "cluster-told";

    std::string channel;
    std::uint64_t stamp = 0;

    static void fields(auto& field) {
        field(1, &Told::channel);
        field(2, &Told::stamp);
    }
};

std::string told_name(std::string_view cluster, std::string_view channel) {
    return fmt::format("{} {}", cluster, channel);
}

/// The correlation id of a cluster's cluster updates, by which they are found in a lane of any depth.
MessageId cluster_update_mark(std::string_view cluster) {
    const XXH128_hash_t hash = XXH3_128bits(cluster.data(), cluster.size());
    MessageId mark;
    std::memcpy(mark.bytes.data(), &hash, sizeof hash);
    return mark;
}

/// Returns the earliest `since` of those that it removed.
std::uint64_t remove_waiting(Transaction& tx, std::string_view cluster, std::string_view channel) {
    std::uint64_t since = UINT64_MAX;
    storage::Cursor cursor{.lane = cluster_lane(channel), .correl_id = cluster_update_mark(cluster)};
    while (auto batch = tx.store().next(cursor)) {
        if (!is_cluster_update(batch->descriptor) || batch->descriptor.correl_id != cursor.correl_id)
            continue;
        tx.store().load(*batch);
        for (const storage::Slot slot : batch->slots())
            since = std::min(since, storage::decode<ClusterUpdate>(batch->body(slot)).since);
        tx.store().remove(*batch);
        count_unsent(tx, Unsent::withdrawn, channel, batch->size());
    }
    return since;
}

void queue_cluster_update(Transaction& tx, std::string_view cluster, std::string_view channel,
                          const ClusterUpdate& update) {
    storage::Packer packer;
    packer.describe({.priority = 9,
                     .persistence = 1,
                     .put_time = tx.now(),
                     .correl_id = cluster_update_mark(cluster),
                     .format = "QMCLUS",
                     .put_appl_name = "qmkit",
                     .transmission = Transmission{{std::string{cluster_update_destination}}}},
                    tx.new_ids(1));
    packer.adopt(storage::encode(update));
    tx.store().append(cluster_lane(channel), packer.take().front(), storage::Order::priority);
    tx.note_outgoing();
}

/// The channels over which `own` tells of its cluster, and the member at the end of each, where known.
std::map<std::string, std::string> audience_of(Transaction& tx, const Roster& roster, const Member& own,
                                               const std::vector<Member>& members) {
    std::map<std::string, std::string> audience;
    for (const Object& channel : list_objects(tx, ObjectClass::channel))
        if (channel.type == ObjectType::cluster_sender && channel.name != type_info(channel.type).pattern &&
            std::ranges::count(clusters_of(tx, channel), own.cluster) > 0)
            audience.try_emplace(channel.name);
    for (const Member& member : members) {
        if (member.manager == own.manager) continue;
        for (const ClusterPath& path : roster.paths_to(member.manager)) {
            if (path.cluster != own.cluster || !path.rival.empty()) continue;
            // Those that it told as a full repository must hear that it no longer is one.
            if (own.repository || member.repository || audience.contains(path.channel) ||
                tx.find<Told>(told_name(own.cluster, path.channel)))
                audience[path.channel] = member.manager;
        }
    }
    return audience;
}

/// The members for which a bulletin will do: partial repositories of this home. One with unfinished work
/// needs a visit, as the news may show it another way.
std::set<std::string> bulletin_readers(Transaction& tx, const Member& own,
                                       const std::vector<Member>& members) {
    if (!own.is_live_repository() || members.size() < fewest_members_for_bulletin) return {};
    const Home& home = tx.manager().home();
    const std::set<std::string> busy = Backlog{home}.managers();
    std::set<std::string> readers;
    for (const std::string& name : home.managers())
        if (!busy.contains(name)) readers.insert(name);
    for (const Member& member : members)
        if (!belongs_in_bulletin(member)) readers.erase(member.manager);
    return readers;
}

void tell_cluster(Transaction& tx, const Roster& roster, const Member& own) {
    std::vector<Member> members = members_of(tx, own.cluster);
    std::stable_partition(members.begin(), members.end(),
                          [&](const Member& member) { return member.manager == own.manager; });
    const std::uint64_t latest = std::ranges::max(members, {}, &Member::stamp).stamp;
    const std::set<std::string> readers = bulletin_readers(tx, own, members);
    std::optional<bool> posted;
    for (const auto& [channel, hearer] : audience_of(tx, roster, own, members)) {
        const std::string name = told_name(own.cluster, channel);
        ClusterUpdate update{cluster_update_version, tx.find<Told>(name).value_or(Told{}).stamp};
        const auto is_news = [&, &to = hearer](const Member& member) {
            if (member.stamp <= update.since) return false;
            if (member.manager == own.manager) return true;
            const bool has_it = member.manager == to || (member.source == to && update.since > 0);
            return own.is_live_repository() && !to.empty() && !has_it;
        };
        if (std::ranges::none_of(members, is_news)) continue;
        const auto needs_channel = [&](const Member& member) {
            return !belongs_in_bulletin(member) && is_news(member);
        };
        // Its stamp stays behind, so the next cluster update that it does get has all this too.
        if (readers.contains(hearer) && update.since > 0 && std::ranges::none_of(members, needs_channel)) {
            if (!posted) posted = post_bulletin(tx, own, members);
            if (*posted) continue;
        }
        update.since = std::min(update.since, remove_waiting(tx, own.cluster, channel));
        for (const Member& member : members)
            if (is_news(member)) update.adverts.push_back({member, queues_of(tx, member)});
        queue_cluster_update(tx, own.cluster, channel, update);
        tx.save(name, Told{channel, latest});
    }
}

/// Makes an advert from elsewhere fit to store, or throws Error.
void vet(Advert& advert) {
    using enum ObjectType;
    const auto insist = [](bool condition) {
        if (!condition) throw Error{Exit::refused, "it holds an advert that is not valid"};
    };
    Member& member = advert.member;
    insist(is_valid_name(member.manager) && is_valid_name(member.cluster) && member.version <= INT64_MAX &&
           member.standing >= Member::Standing::present && member.standing <= Member::Standing::removed);
    for (Object& receiver : member.receivers) {
        insist(receiver.type == cluster_receiver);
        receiver = as_advertised(receiver);
    }
    for (Object& queue : advert.queues) {
        insist(queue.type == local_queue || queue.type == alias_queue || queue.type == remote_queue);
        queue = as_advertised(queue);
    }
    insist(std::ranges::is_sorted(advert.queues, {}, &Object::name));
}

ClusterUpdate read_cluster_update(Transaction& tx, const std::string& peer, std::string_view body) {
    try {
        auto update = storage::decode<ClusterUpdate>(body);
        if (update.format_version != cluster_update_version)
            throw Error{Exit::refused,
                        fmt::format("it has format version {}, and this qmkit reads version {}",
                                    update.format_version, cluster_update_version)};
        std::ranges::for_each(update.adverts, vet);
        return update;
    } catch (const std::runtime_error& fault) {
        throw Error{
            Reason::cluster_resolution_error,
            fmt::format("{} cannot read a cluster update from {}: {}", tx.manager_name(), peer, fault.what()),
            "Run the same release of qmkit on both hosts."};
    }
}

/// A manager is believed about itself, and a full repository about the rest of its cluster. Being vouched for
/// in one cluster gives no voice in another.
bool is_believed(Transaction& tx, const std::string& peer, const Member& subject) {
    if (subject.manager == tx.manager_name()) return false;
    const auto teller = find_member(tx, peer, subject.cluster);
    if (subject.manager != peer)
        return teller && teller->is_live_repository() && find_member(tx, tx.manager_name(), subject.cluster);
    if (tx.manager().home().has(peer)) return true;
    if (const auto trusted = tx.find<TrustedPeer>(peer)) return trusted->key == subject.key;
    return teller && teller->standing != Member::Standing::removed && teller->key == subject.key;
}

/// Returns whether anything was stored.
bool take_advert(Transaction& tx, const std::string& peer, Advert advert) {
    const Member& member = advert.member;
    if (!is_believed(tx, peer, member)) return false;
    const auto before = find_member(tx, member.manager, member.cluster);
    if (!adds_to(before, member, peer)) return false;
    if (!before || !before->present() || before->session != member.session)
        for (const Object& receiver : member.receivers)
            tx.erase<Told>(told_name(member.cluster, receiver.name));
    store_advert(tx, std::move(advert), peer);
    return true;
}

}  // namespace

bool is_cluster_update(const Descriptor& descriptor) {
    return descriptor.transmission &&
           descriptor.transmission->destination.queue == cluster_update_destination;
}

void send_cluster_updates(Transaction& tx) {
    const Roster roster = load_roster(tx);
    for (const Member& own : tx.list<Member>(tx.manager_name() + " ")) tell_cluster(tx, roster, own);
}

void forget_what_was_told(Transaction& tx, std::string_view cluster) {
    for (const Told& told : tx.list<Told>(told_name(cluster, "")))
        tx.erase<Told>(told_name(cluster, told.channel));
}

void withdraw_cluster_updates(Transaction& tx, std::string_view channel) {
    for (const Member& own : tx.list<Member>(tx.manager_name() + " "))
        if (remove_waiting(tx, own.cluster, channel) != UINT64_MAX)
            tx.erase<Told>(told_name(own.cluster, channel));
}

void forget_cluster(Transaction& tx, std::string_view cluster) {
    for (const Told& told : tx.list<Told>(told_name(cluster, ""))) remove_waiting(tx, cluster, told.channel);
    forget_what_was_told(tx, cluster);
    for (const Member& member : members_of(tx, cluster)) forget_member(tx, member);
    rebuild_roster(tx);
}

void take_cluster_update(Transaction& tx, const std::string& peer, std::string_view body) {
    bool learnt = false;
    for (ClusterUpdate update = read_cluster_update(tx, peer, body); Advert & advert : update.adverts)
        learnt = take_advert(tx, peer, std::move(advert)) || learnt;
    if (!learnt) return;
    rebuild_roster(tx);
    // Queuing the news with the receipt spares each member a commit of its own.
    send_cluster_updates(tx);
}

}  // namespace qm
