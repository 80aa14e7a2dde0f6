#pragma once

// Checks for a supervisor, each stricter than the one before. They throw what they find, and change nothing.

namespace qm {

class Manager;

/// The manager has not been ended.
void check_started(Manager& manager);
/// Its own definition and those of its queues can be read.
void check_healthy(Manager& manager);
/// Its store can be locked for a change.
void check_ready(Manager& manager);

}  // namespace qm
