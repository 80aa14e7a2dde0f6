#pragma once

#include "storage/files/lock.h"
#include "storage/lane.h"

namespace qm::storage {

/// A consumer's hold on some messages. It is a file lock and changes nothing in the database, so the
/// messages are free again the moment that it is destroyed or its process dies.
struct Claim {
    RangeLock lock;
};

/// A lane that nobody else sees. Once this is destroyed or its process dies, a later command clears it.
struct Staging {
    Lane lane;
    RangeLock lock;
};

}  // namespace qm::storage
