#pragma once

#include <string>
#include <vector>

#include "storage/model/descriptor.h"

// Names to offer an operator who is putting a reroute together. They leave out the SYSTEM objects.

namespace qm {

class Manager;

/// The manager's queues, and then those of the other managers of its home that the user may look at.
std::vector<Address> known_destinations(Manager& manager);

struct BorrowableNames {
    std::vector<std::string> remote_queues;
    std::vector<std::string> channels;
    std::vector<std::string> transmission_queues;
};
BorrowableNames borrowable_names(Manager& manager);

}  // namespace qm
