#pragma once

#include "libqm/mqi/session.h"

// Running a connection's callbacks. The caller holds the session's mutex, which is given up during each.
namespace qm::mqi {

/// Makes a call that carries no message, if the callback has asked for calls of that kind. `option` is one of
/// the MQCBDO options.
void make_control_call(Session& session, MQCBD callback, MQHOBJ number, MQLONG option);

/// Gives the consumers their messages until the connection is stopped. With `until_idle` it also ends when no
/// consumer is active. Returns MQRC_NONE, or why it ended by itself.
MQLONG dispatch(Session& session, bool until_idle);

}  // namespace qm::mqi
