#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

namespace qm {

/// How often the choice among a cluster queue's instances is made: DEFBIND.
enum class Binding { open, not_fixed, group };

/// What a run of puts brings to the choice among a cluster queue's instances, and remembers of it: IBM's
/// open handle.
struct OpenHandle {
    /// The messages have been balanced once already, so a local instance takes them.
    bool from_cluster_channel = false;
    /// If set, it applies whatever the definitions say.
    std::optional<Binding> binding;
    /// For DEFBIND(OPEN): the channel chosen for each cluster queue.
    std::map<std::string, std::string> bindings;
    /// Channels to count as retrying, though they have not failed yet. A trace predicts a failure this way.
    std::set<std::string> failing;
};

}  // namespace qm
