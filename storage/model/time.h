#pragma once

#include <chrono>

namespace qm {

using Duration = std::chrono::microseconds;
/// Wall-clock time. The epoch itself, `Time{}`, means "not set".
using Time = std::chrono::sys_time<Duration>;

}  // namespace qm
