#pragma once

#include "libqm/mqi/session.h"

namespace qm::mqi {

/// Runs a PCF command that has been put on the command queue, and puts its replies. Hold no transaction.
void run_command(Session& session, const Outbound& command);

}  // namespace qm::mqi
