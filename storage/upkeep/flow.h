#pragma once

#include <map>

#include "storage/store.h"

namespace qm::storage {

/// How many messages a queue has ever taken in, and how many of them have left it, by whatever way.
struct Flow {
    std::uint64_t in = 0;
    std::uint64_t out = 0;
};

/// By queue, at one instant. No transaction may be open on the store.
std::map<std::string, Flow> queue_flows(Store& store);

}  // namespace qm::storage
