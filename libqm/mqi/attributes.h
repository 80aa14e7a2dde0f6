#pragma once

#include "libqm/mqi/session.h"

namespace qm::mqi {

/// The arrays of MQINQ and MQSET, as a program passes them.
struct AttributeArrays {
    MQLONG selector_count = 0;
    const MQLONG* selectors = nullptr;
    MQLONG integer_count = 0;
    MQLONG* integers = nullptr;
    MQLONG character_count = 0;
    MQCHAR* characters = nullptr;
};

Warning inquire(Session& session, MQHOBJ number, const AttributeArrays& arrays);
/// MQSET. It changes all of them or none.
Warning set_attributes(Session& session, MQHOBJ number, const AttributeArrays& arrays);

}  // namespace qm::mqi
