#pragma once

#include "libqm/routing/workload.h"

// The last step of the workload algorithm: taking turns among the eligible candidates, by weight. The turns
// are a record for each cluster queue, so separate commands carry on where the last one stopped.

namespace qm {

/// The channels that shared the last put.
std::set<std::string> channels_in_rotation(Transaction& tx, const Workload& workload);

/// The messages of a batch that go to one candidate.
struct Share {
    const Candidate* candidate = nullptr;
    storage::Bitmap slots;
    /// Whether they must go there, and to no other instance.
    bool bound = false;
};

/// Divides a batch among the eligible candidates, with the local instance's share first. Unless it is a
/// `rehearsal`, it moves the turns on and notes a binding in `opening`.
std::vector<Share> deal(Transaction& tx, const Workload& workload, const Batch& batch, OpenHandle& handle,
                        bool rehearsal);

}  // namespace qm
