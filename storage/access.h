#pragma once

namespace qm::storage {

enum class Access {
    /// Sole use of the store: other writers wait.
    write,
    /// A snapshot: the store as it was at one instant. It holds up nobody.
    read,
};

/// A commit can be seen before it is on the disk, so whoever acts on one syncs it first.
enum class Sync {
    now,
    /// For what nobody is told of yet, or what a power cut may harmlessly take back. Any later sync covers
    /// it.
    later,
};

}  // namespace qm::storage
