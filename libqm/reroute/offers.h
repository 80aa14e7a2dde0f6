#pragma once

#include <string>
#include <vector>

#include "libqm/queues/selection.h"

// Names to offer an operator who is putting a reroute together. They leave out the SYSTEM objects.

namespace qm {

class Manager;

/// The messages of a queue whose headers give one reason and one destination.
struct MessageGroup {
    /// Not set for a transmission header.
    std::optional<Reason> reason;
    Address destination;
    std::uint64_t count = 0;
};

/// The largest first. Past a thousand groups, the rest are left out.
std::vector<MessageGroup> message_groups(Manager& manager, std::string_view queue, Selection selection = {});

struct LikelyDestination {
    Address address;
    std::string why;
};

/// Those of the known destinations where the groups may belong: by a redirect, or by having much the same
/// name.
std::vector<LikelyDestination> likely_destinations(Manager& manager, const std::vector<MessageGroup>& groups,
                                                   const std::vector<Address>& known);

/// The manager's queues, and then those of the other managers of its home that the user may look at.
std::vector<Address> known_destinations(Manager& manager);

struct BorrowableNames {
    std::vector<std::string> remote_queues;
    std::vector<std::string> channels;
    std::vector<std::string> transmission_queues;
};
BorrowableNames borrowable_names(Manager& manager);

}  // namespace qm
