#pragma once

#include "libqm/mqi/session.h"

namespace qm::mqi {

/// MQPUT and MQPUT1. `object` is an MQOD, `descriptor` an MQMD and `options` an MQPMO.
Warning put(Session& session, MQHOBJ number, void* descriptor, void* options, std::string_view data);
Warning put_one(Session& session, void* object, void* descriptor, void* options, std::string_view data);

}  // namespace qm::mqi
