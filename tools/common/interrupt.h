#pragma once

#include <chrono>

namespace qm::cli {

/// From now on, SIGINT, SIGTERM and SIGHUP set `interrupted()` and break off a blocking call, so that the
/// command can stop between two steps. A second signal ends the process, and so does `grace` running out,
/// unless it is 0.
void catch_interrupts(std::chrono::seconds grace = {});
/// Lets signals end the process at once again, as it does if one has been caught already.
void release_interrupts();
bool interrupted();
/// The signal that was caught, or 0.
int interrupting_signal();
/// Throws Error (partly done) if `interrupted()`.
void throw_if_interrupted();
/// If `interrupted()`, ends the process by that signal, so that a calling shell stops its loop too.
/// Flush the output first.
void end_if_interrupted();

}  // namespace qm::cli
