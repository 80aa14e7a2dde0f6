#pragma once

#include <string>

#include "libqm/manager/transaction.h"

// Cluster updates carry adverts over cluster channels. Each member tells the full repositories of itself, and
// each full repository tells every member of all the others, or posts a bulletin for it.
//
// A cluster update's destination is no valid name, so no put can make one, and only a cluster sender carries
// it.

namespace qm {

bool is_cluster_update(const Descriptor& descriptor);

/// Queues a cluster update for each member that lacks news. It replaces one that still waits for that member,
/// so one that is down for long has a single cluster update waiting.
void send_cluster_updates(Transaction& tx);
/// Makes the next cluster updates of the cluster hold everything.
void forget_what_was_told(Transaction& tx, std::string_view cluster);
/// Removes the cluster updates that wait for a channel that leads nowhere any more.
void withdraw_cluster_updates(Transaction& tx, std::string_view channel);
/// Drops all that is known of a cluster, keys included.
void forget_cluster(Transaction& tx, std::string_view cluster);

/// Stores what is to be believed of a cluster update from `peer`, whom the channel has authenticated. Throws
/// Error, having changed nothing, if it cannot be read.
void take_cluster_update(Transaction& tx, const std::string& peer, std::string_view body);

}  // namespace qm
