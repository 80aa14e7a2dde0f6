#pragma once

#include <map>
#include <set>
#include <string>

namespace qm {

/// What a run of puts brings to the choice among a cluster queue's instances, and remembers of it: IBM's
/// open handle.
struct OpenHandle {
    /// The messages have been balanced once already, so a local instance takes them.
    bool from_cluster_channel = false;
    /// DEFBIND(NOTFIXED) applies, whatever the definitions say.
    bool never_binds = false;
    /// For DEFBIND(OPEN): the channel chosen for each cluster queue.
    std::map<std::string, std::string> bindings;
    /// Channels to count as retrying, though they have not failed yet. A trace predicts a failure this way.
    std::set<std::string> failing;
};

}  // namespace qm
