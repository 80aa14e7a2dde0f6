#pragma once

#include <string>

#include "libqm/objects/object.h"

// A manager's own part in its clusters, and the operator's verbs for it. They change state only: call
// `Connection::forward_change` after the commit, and the other members are told.

namespace qm {

class Transaction;

/// Brings the manager's adverts into line with its definitions, if they may differ. A manager is in the
/// clusters that its CLUSRCVR channels name.
void publish_adverts(Transaction& tx);

// Each of these throws Error (2189) if the manager is not in the cluster, before changing anything.

void require_membership(Transaction& tx, const std::string& cluster);
/// SUSPEND QMGR. With `force`, its cluster receivers stop too. Returns false if nothing changed.
bool suspend_in_cluster(Transaction& tx, const std::string& cluster, bool force);
/// RESUME QMGR. Returns false if it was not suspended.
bool resume_in_cluster(Transaction& tx, const std::string& cluster);
/// REFRESH CLUSTER: advertises afresh, and asks to be told everything. A partial repository first forgets
/// the other members, and the full repositories too if `repositories` is set.
void refresh_cluster(Transaction& tx, const std::string& cluster, bool repositories);
/// RESET CLUSTER, on a full repository: takes out the member with this name or QMID. Throws Error (2058) if
/// there is none.
void remove_from_cluster(Transaction& tx, const std::string& cluster, const std::string& name_or_qmid);

}  // namespace qm
