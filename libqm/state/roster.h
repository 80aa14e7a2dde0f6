#pragma once

#include "libqm/manager/transaction.h"
#include "libqm/objects/object.h"
#include "libqm/state/channel_mode.h"

// The ways to the other members, in one small record, so that a put need not read each member's.

namespace qm {

inline constexpr std::string_view cluster_transmit_queue = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";

/// Where a cluster channel's messages wait. Each has its own lane, so a stalled one holds up no other.
Lane cluster_lane(std::string_view channel);

/// A member's cluster receiver in one cluster, with what the workload algorithm needs of it.
struct ClusterPath {
    std::string manager;
    std::string cluster;
    std::string channel;
    bool suspended = false;
    std::int32_t rank = 0;
    std::int32_t priority = 0;
    std::int32_t net_priority = 0;
    std::int32_t weight = 50;
    /// Another member that had a channel of this name first. The path is then of no use.
    std::string rival;

    static void fields(auto& field) {
        field(1, &ClusterPath::manager);
        field(2, &ClusterPath::cluster);
        field(3, &ClusterPath::channel);
        field(4, &ClusterPath::suspended);
        field(5, &ClusterPath::rank);
        field(6, &ClusterPath::priority);
        field(7, &ClusterPath::net_priority);
        field(8, &ClusterPath::weight);
        field(9, &ClusterPath::rival);
    }
};

struct Roster {
    static constexpr std::string_view record_kind = "cluster";

    /// The clusters that the manager is in.
    std::vector<std::string> clusters;
    /// Those of them in which it has heard from no full repository.
    std::vector<std::string> uninformed;
    /// To the other members, by manager. Those of a cluster that it is leaving stay until it has left.
    std::vector<ClusterPath> paths;
    std::vector<ClusterPath> own_paths;

    [[nodiscard]] bool is_in(std::string_view cluster) const;
    [[nodiscard]] std::span<const ClusterPath> paths_to(std::string_view manager) const;
    /// Null if no member has the channel.
    [[nodiscard]] const ClusterPath* path_by(std::string_view channel) const;

    static void fields(auto& field) {
        field(1, &Roster::clusters);
        field(2, &Roster::uninformed);
        field(3, &Roster::paths);
        field(4, &Roster::own_paths);
    }
};

/// Empty for a manager in no cluster.
Roster load_roster(Transaction& tx);
/// Works it out afresh from the members' records.
void rebuild_roster(Transaction& tx);
/// Whether the manager has ever had anything to do with a cluster. It is one read.
bool uses_clusters(Transaction& tx);

/// Work that a transaction leaves for the next one that tends the manager's clusters.
enum class Chore {
    publish,  ///< Its definitions may differ from its adverts.
    tell,     ///< It may have adverts that others lack.
};
void add_chore(Transaction& tx, Chore chore);
bool has_chore(Transaction& tx, Chore chore);
void end_chore(Transaction& tx, Chore chore);

/// The state of the sender for a cluster channel. One that has nothing amiss counts as running.
ChannelState cluster_channel_state(Transaction& tx, std::string_view channel);

/// For the catalog, before it saves or deletes a definition: notes that the adverts may be out of date.
void note_definition_change(Transaction& tx, const Object& object);

/// Counts the messages that have left a cluster channel's lane unsent, and not by accident: those given to
/// another channel, and cluster updates that were replaced.
enum class Unsent { reallocated, withdrawn };
void count_unsent(Transaction& tx, Unsent how, std::string_view channel, std::uint64_t count);
std::uint64_t unsent_from(Transaction& tx, Unsent how, std::string_view channel);

}  // namespace qm
