#pragma once

#include "libqm/mqi/session.h"

// Each of these gives up the session's mutex while a callback runs, or while it waits for one to end.
namespace qm::mqi {

/// MQCB. The pointers are an MQCBD, an MQMD and an MQGMO.
Warning manage_callback(Session& session, MQLONG operation, void* callback, MQHOBJ number, void* descriptor,
                        void* options);
/// MQCTL. `options` is an MQCTLO.
Warning control_callbacks(Session& session, MQLONG operation, void* options);

/// Deregisters the handle's consumer, if it has one.
void forget_consumer(Session& session, MQHOBJ number);
/// For MQDISC: stops the connection, and deregisters all of its callbacks.
void end_callbacks(Session& session);

}  // namespace qm::mqi
