#include "libqm/define/membership.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/state/repository.h"
#include "libqm/state/roster.h"
#include "libqm/transport/cluster_update.h"

namespace qm {
namespace {

/// Named after its cluster.
struct Suspension {
    static constexpr std::string_view record_kind = "cluster-suspension";

    /// The receivers that MODE(FORCE) stopped.
    std::vector<std::string> stopped;

    static void fields(auto& field) { field(1, &Suspension::stopped); }
};

/// The adverts that the definitions call for, by cluster, without their versions.
std::map<std::string, Advert> draft_adverts(Transaction& tx) {
    std::map<std::string, Advert> adverts;
    for (const Object& channel : list_objects(tx, ObjectClass::channel))
        if (channel.type == ObjectType::cluster_receiver && channel.name != type_info(channel.type).pattern)
            for (const std::string& cluster : clusters_of(tx, channel))
                adverts[cluster].member.receivers.push_back(as_advertised(channel));
    if (adverts.empty()) return adverts;

    for (const Object& queue : list_objects(tx, ObjectClass::queue))
        for (const std::string& cluster : clusters_of(tx, queue))
            if (adverts.contains(cluster) && queue.name != type_info(queue.type).pattern)
                adverts[cluster].queues.push_back(as_advertised(queue));
    const Object manager = manager_object(tx);
    const std::vector<std::string> kept = clusters_of(tx, manager);
    for (auto& [cluster, advert] : adverts) {
        Member& member = advert.member;
        member.manager = tx.manager_name();
        member.cluster = cluster;
        member.qmid = manager.text("QMID");
        member.key = tx.identity().public_key;
        member.repository = std::ranges::binary_search(kept, cluster);
        member.suspended = tx.find<Suspension>(cluster).has_value();
    }
    return adverts;
}

bool says_the_same(Transaction& tx, const Member& before, const Advert& advert) {
    const auto substance = [](const Member& member) {
        return std::tie(member.standing, member.qmid, member.key, member.repository, member.suspended,
                        member.receivers);
    };
    return substance(before) == substance(advert.member) && queues_of(tx, before) == advert.queues;
}

/// Versions follow the clock where they can, so that a manager created anew outranks its former self.
void issue_advert(Transaction& tx, Advert advert, const Member& before, bool new_session) {
    Member& member = advert.member;
    member.version =
        std::max(before.version + 1, static_cast<std::uint64_t>(tx.now().time_since_epoch().count()));
    member.session = new_session ? member.version : before.session;
    if (new_session) forget_what_was_told(tx, member.cluster);
    store_advert(tx, std::move(advert), tx.manager_name());
}

Member own_member(Transaction& tx, const std::string& cluster) {
    publish_adverts(tx);
    if (auto own = find_member(tx, tx.manager_name(), cluster); own && own->present()) return std::move(*own);
    throw Error{Reason::cluster_resolution_error,
                fmt::format("{} is not in cluster {}", tx.manager_name(), printable(cluster)),
                did_you_mean(cluster, load_roster(tx).clusters,
                             "A manager is in the clusters that its CLUSRCVR channels name.")};
}

}  // namespace

void publish_adverts(Transaction& tx) {
    if (!has_chore(tx, Chore::publish)) return;
    std::map<std::string, Advert> adverts = draft_adverts(tx);
    for (const Member& own : tx.list<Member>(tx.manager_name() + " ")) {
        if (!own.present() || adverts.contains(own.cluster)) continue;
        Advert farewell{own};
        farewell.member.standing = Member::Standing::left;
        issue_advert(tx, std::move(farewell), own, false);
        tx.erase<Suspension>(own.cluster);
    }
    for (auto& [cluster, advert] : adverts) {
        const auto before = find_member(tx, tx.manager_name(), cluster);
        if (before && says_the_same(tx, *before, advert)) continue;
        const bool new_session =
            !before || !before->present() || (advert.member.repository && !before->repository);
        issue_advert(tx, std::move(advert), before.value_or(Member{}), new_session);
    }
    rebuild_roster(tx);
    end_chore(tx, Chore::publish);
    add_chore(tx, Chore::tell);
}

void require_membership(Transaction& tx, const std::string& cluster) {
    own_member(tx, cluster);
}

bool suspend_in_cluster(Transaction& tx, const std::string& cluster, bool force) {
    const Member own = own_member(tx, cluster);
    Suspension suspension = tx.find<Suspension>(cluster).value_or(Suspension{});
    bool changed = !own.suspended;
    for (const Object& receiver : own.receivers) {
        if (!force || channel_mode(tx, receiver.name) == ChannelMode::stopped) continue;
        set_channel_mode(tx, receiver.name, ChannelMode::stopped);
        suspension.stopped.push_back(receiver.name);
        changed = true;
    }
    if (!changed) return false;
    tx.save(cluster, suspension);
    add_chore(tx, Chore::publish);
    return true;
}

bool resume_in_cluster(Transaction& tx, const std::string& cluster) {
    require_membership(tx, cluster);
    const auto suspension = tx.find<Suspension>(cluster);
    if (!suspension) return false;
    for (const std::string& receiver : suspension->stopped)
        set_channel_mode(tx, receiver, ChannelMode::inactive);
    tx.erase<Suspension>(cluster);
    add_chore(tx, Chore::publish);
    return true;
}

void refresh_cluster(Transaction& tx, const std::string& cluster, bool repositories) {
    publish_adverts(tx);
    // A manager whose farewell cannot be delivered ends its wait this way.
    if (const auto own = find_member(tx, tx.manager_name(), cluster); own && !own->present() && repositories)
        return forget_cluster(tx, cluster);
    const Member own = own_member(tx, cluster);
    if (own.repository && repositories)
        throw Error{
            Exit::refused,
            fmt::format("{} is a full repository of {}, so REPOS(YES) is not allowed", own.manager, cluster),
            "Leave it out, or first clear the manager's REPOS."};
    // A full repository forgets nobody, as it may be the only one that knows them.
    for (Member& member : own.repository ? std::vector<Member>{} : members_of(tx, cluster)) {
        if (member.manager == own.manager) continue;
        if (repositories || !member.is_live_repository()) {
            forget_member(tx, member);
        } else {
            member.heard = {};
            save_member(tx, member);
        }
    }
    issue_advert(tx, {own, queues_of(tx, own)}, own, true);
    rebuild_roster(tx);
    add_chore(tx, Chore::tell);
}

void remove_from_cluster(Transaction& tx, const std::string& cluster, const std::string& name_or_qmid) {
    if (!own_member(tx, cluster).repository)
        throw Error{Exit::refused,
                    fmt::format("{} is not a full repository of {}", tx.manager_name(), cluster),
                    "Give the command on one that is: DISPLAY CLUSQMGR(*) WHERE(QMTYPE EQ REPOS)"};
    std::vector<Member> members = members_of(tx, cluster);
    const auto found = std::ranges::find_if(members, [&](const Member& member) {
        return member.present() && (member.manager == name_or_qmid || member.qmid == name_or_qmid);
    });
    if (found == members.end())
        throw Error{Reason::q_mgr_name_error,
                    fmt::format("cluster {} has no member {}", cluster, printable(name_or_qmid)),
                    "DISPLAY CLUSQMGR(*) QMID lists them."};
    if (found->manager == tx.manager_name())
        throw Error{Exit::refused, fmt::format("{} cannot remove itself", tx.manager_name()),
                    "To leave, clear the CLUSTER of its CLUSRCVR channel."};
    found->standing = Member::Standing::removed;
    ++found->version;
    store_advert(tx, {*found}, tx.manager_name());
    rebuild_roster(tx);
    add_chore(tx, Chore::tell);
}

}  // namespace qm
