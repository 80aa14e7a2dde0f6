#pragma once

#include "libqm/transport/ends.h"

namespace qm {

/// The manager's cluster senders: those defined by hand, one for each cluster receiver of another member, and
/// one for each former member for which messages still wait.
std::vector<Sender> cluster_senders(Transaction& tx, Senders which);
/// Whether a cluster sender has this name, though no definition may.
bool is_cluster_sender(Transaction& tx, std::string_view channel);

}  // namespace qm
