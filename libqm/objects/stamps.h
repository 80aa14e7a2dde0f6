#pragma once

#include <string>

#include "storage/model/time.h"

// Times as MQSC shows them: in the local time zone, and blank if they are not set.

namespace qm {

/// 2025-04-22
std::string mqsc_date(Time time);
/// 03.01.06
std::string mqsc_time(Time time);

}  // namespace qm
