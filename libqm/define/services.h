#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/base/process.h"
#include "libqm/objects/object.h"

// Running a SERVICE's commands. They run only for the owner of a manager that nobody else can change, since
// whoever can change its store could choose them.

namespace qm {

class Manager;
class Transaction;

/// Starts STARTCMD, and does not wait for it. Throws Error if it cannot or may not be run.
void start_service(Transaction& tx, const Object& service);
/// Starts STOPCMD. A server whose STOPCMD is blank, or cannot be started, gets SIGTERM instead. Returns the
/// server's process, for `await_service`. Throws Error if nothing could be done.
std::optional<Process> stop_service(Transaction& tx, const Object& service);
/// Waits a few seconds for a stopped server to end, and returns a warning if it does not. No transaction may
/// be open.
std::optional<std::string> await_service(std::string_view service, const Process& server);

/// The warning for a service that was not "started" or "stopped".
std::string service_warning(const Object& service, std::string_view deed, const Error& error);

/// Starts the services with CONTROL(QMGR) or STARTONLY, and returns a warning for each that fails. One fails
/// unless `start_service` has run it in this home, with the commands that it has now.
std::vector<std::string> start_controlled_services(Manager& manager);
/// Stops those with CONTROL(QMGR), likewise. A STOPCMD that is new in that sense counts as blank.
std::vector<std::string> stop_controlled_services(Manager& manager);

}  // namespace qm
