#pragma once

#include <optional>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/objects/object.h"
#include "libqm/routing/open_handle.h"
#include "libqm/state/roster.h"

// IBM's cluster workload algorithm, up to the round robin. It changes nothing.

namespace qm {

/// An instance of a cluster queue, and a channel to it.
struct Candidate {
    /// For the local instance, the manager's own cluster receiver gives the rank, priority and weight.
    ClusterPath path;
    bool local = false;
    /// As it is advertised. A manager that is sought by name has the defaults of a queue.
    Object definition;
    /// The attribute that ruled it out, such as "CLWLRANK(0) of the queue is below 5". Empty if none did.
    std::string ruled_out;

    [[nodiscard]] bool eligible() const { return ruled_out.empty(); }
};

struct Workload {
    enum class Subject { queue, manager_alias, manager };

    Subject subject = Subject::queue;
    /// The address that was sought in the cluster.
    Address address;
    Binding binding = Binding::not_fixed;
    /// By manager, with the local instance first.
    std::vector<Candidate> candidates;

    /// The name of the queue, manager alias or manager.
    [[nodiscard]] const std::string& name() const {
        return subject == Subject::queue ? address.queue : address.manager;
    }
    [[nodiscard]] std::vector<const Candidate*> eligible() const;
    /// The destination for the transmission header. A queue's manager is left blank unless it is `bound`,
    /// which marks the message as free to go to another instance.
    [[nodiscard]] Address onward(const Candidate& candidate, bool bound) const;
};

/// The instances of `address.queue`, if its manager is blank, and otherwise the ways to `address.manager`.
/// `local` is the manager's own instance, if it has one, and `first` the first definition on the route so
/// far, whose DEFBIND counts. Returns nothing if no other member is concerned.
std::optional<Workload> weigh_candidates(Transaction& tx, const Address& address, const Object* local,
                                         const Object* first, const OpenHandle& handle);
/// The failure for a workload with no eligible candidate.
Error no_candidate(Transaction& tx, const Workload& workload);

/// Why a queue that is not defined here cannot be had from the cluster either, if a cluster may be the cause.
/// `failure` is the plain one, whose reason stays where the address names this manager.
std::optional<Error> explain_missing_queue(Transaction& tx, const Address& address, const Error& failure);

}  // namespace qm
