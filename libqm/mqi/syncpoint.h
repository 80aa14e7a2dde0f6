#pragma once

#include "libqm/mqi/session.h"

// Storing what a program puts, at once or in its unit of work, and ending that unit.
namespace qm::mqi {

struct Stored {
    Address resolved;
    Warning warning = MQRC_NONE;
};

/// Outside a unit, a persistent message is synced before this returns.
Stored store(Session& session, Outbound message, bool in_unit);
/// An asynchronous put: it waits for no sync, and its outcome is counted for MQSTAT.
Stored store_unseen(Session& session, Outbound message, bool in_unit);
/// Adds the asynchronous puts under syncpoint to the unit of work, or counts their failures. Hold no
/// transaction.
void check_unseen_puts(Session& session);

Warning begin(Session& session, void* options);
/// Refuses with 2003 if the unit had to be backed out.
Warning commit(Session& session);
Warning back_out(Session& session);
/// MQSTAT. `status` is an MQSTS.
Warning report_status(Session& session, MQLONG type, void* status);

}  // namespace qm::mqi
