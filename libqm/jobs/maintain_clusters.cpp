#include "libqm/jobs/maintain_clusters.h"

#include "libqm/define/membership.h"
#include "libqm/jobs/reallocate.h"
#include "libqm/objects/catalog.h"
#include "libqm/state/bulletin.h"
#include "libqm/state/repository.h"
#include "libqm/state/roster.h"
#include "libqm/transport/cluster_update.h"

namespace qm {
namespace {

/// Forgets each cluster that the manager has left, once nothing waits for its members. Returns whether that
/// is all of them.
bool finish_leaving(Transaction& tx) {
    const Roster roster = load_roster(tx);
    std::set<std::string> waiting;
    for (const storage::LaneState& state : tx.store().lanes(cluster_transmit_queue))
        for (const ClusterPath& path : roster.paths)
            if (state.depth > 0 && path.channel == state.lane.tag) waiting.insert(path.cluster);
    bool finished = true;
    for (const Member& own : tx.list<Member>(tx.manager_name() + " ")) {
        if (own.present()) continue;
        if (waiting.contains(own.cluster)) {
            finished = false;
        } else {
            forget_cluster(tx, own.cluster);
        }
    }
    return finished;
}

/// The lanes whose messages wait for a channel that has failed, or that is no longer in a cluster.
std::vector<Stranded> find_stranded(Transaction& tx) {
    std::vector<Stranded> stranded;
    std::optional<Roster> roster;
    for (const storage::LaneState& state : tx.store().lanes(cluster_transmit_queue)) {
        if (state.depth == 0 || state.lane.kind != Lane::Kind::ready) continue;
        if (!roster) roster = load_roster(tx);
        const std::string& channel = state.lane.tag;
        const bool abandoned = roster->path_by(channel) == nullptr;
        if (abandoned && !find_object(tx, ObjectClass::channel, channel))
            withdraw_cluster_updates(tx, channel);
        if (abandoned || cluster_channel_state(tx, channel) != ChannelState::running)
            stranded.push_back({channel, abandoned});
    }
    return stranded;
}

}  // namespace

bool maintain_clusters(Manager& manager, bool after_change) {
    const std::uint64_t commits_before = manager.outgoing().commits;
    Transaction tx{manager};
    read_bulletins(tx);
    publish_adverts(tx);
    if (has_chore(tx, Chore::tell)) {
        send_cluster_updates(tx);
        if (finish_leaving(tx)) end_chore(tx, Chore::tell);
    } else if (after_change) {
        send_cluster_updates(tx);
    }
    const std::vector<Stranded> stranded = find_stranded(tx);
    tx.commit();
    for (const Stranded& lane : stranded) reallocate(manager, lane);
    return manager.outgoing().commits != commits_before;
}

}  // namespace qm
