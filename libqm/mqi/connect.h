#pragma once

#include "libqm/mqi/session.h"

namespace qm::mqi {

/// MQCONNX. `options` is an MQCNO.
Warning connect(const MQCHAR* name, void* options, MQHCONN& result);
/// MQDISC. It commits the unit of work, and syncs all that the connection has done.
Warning disconnect(Session& session);
/// Ends a session that the program can no longer use, and backs its unit of work out.
void abandon(Session& session);

}  // namespace qm::mqi
