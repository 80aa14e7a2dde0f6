#pragma once

#include <array>
#include <string>

namespace qm {

class Manager;

/// A cluster whose members all have one configuration, as IBM MQ's AutoCluster stanza describes it.
struct AutoCluster {
    struct Repository {
        std::string manager;
        std::string connection;
    };

    std::string name;
    /// Both may be blank, if the MQSC scripts join the cluster themselves.
    std::array<Repository, 2> repositories;
};

/// Makes the manager a full repository if it is named as one, and defines a cluster sender to each other one.
/// A sender is named like the manager's own cluster receiver, with the repository's name in place of its own.
/// Throws Error (refused) if there is no such receiver.
void join_auto_cluster(Manager& manager, const AutoCluster& cluster);

}  // namespace qm
