#pragma once

namespace qm {

class Manager;

/// For whoever runs a manager's channels: takes each reroute job that waits for them as far as it can go. It
/// acts with the manager's authority, never sleeps, and runs no channel itself.
void advance_waiting_jobs(Manager& manager);

}  // namespace qm
