#pragma once

#include <fcntl.h>

#include <functional>

#include "storage/files/file.h"

// The kernel's wait for a lock has no time limit. Only a signal ends it, and a library must leave signals to
// its program. So unless the program allows them, a thread of our own does the waiting, and is cancelled.

namespace qm::storage {

/// From now on a waiting thread sleeps in the kernel itself, and a handler for SIGRTMAX - 1 wakes it.
void let_signals_end_lock_waits();

/// Takes the lock, unless another opening of the file holds it.
bool try_lock(const File& file, flock request);

/// Waits for the lock, and asks `gives_up` ten times a second. Returns whether the lock is held.
bool wait_for_lock(const File& file, const flock& request, const std::function<bool()>& gives_up);

}  // namespace qm::storage
