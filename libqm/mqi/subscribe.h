#pragma once

#include "libqm/mqi/session.h"

namespace qm::mqi {

/// MQSUB. `descriptor` is an MQSD.
Warning subscribe(Session& session, void* descriptor, MQHOBJ& queue, MQHOBJ& subscription);
/// MQSUBRQ. `options` is an MQSRO, or null.
Warning request_publications(Session& session, MQHOBJ number, MQLONG action, void* options);
/// What MQCLOSE does to a subscription.
void close_subscription(Session& session, Handle& handle, MQLONG options);

}  // namespace qm::mqi
