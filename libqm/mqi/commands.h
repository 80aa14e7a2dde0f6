#pragma once

#include "libqm/mqi/session.h"

namespace qm::mqi {

/// Refuses with 2035 a command that the connection may not send, or whose replies it may not put.
void authorise_command(Transaction& tx, const Session& session, const Outbound& command);
/// Runs a PCF command that has been put on the command queue, and puts its replies. Hold no transaction.
void run_command(Session& session, const Outbound& command);

}  // namespace qm::mqi
