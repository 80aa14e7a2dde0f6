#pragma once

#include "tools/runmqsc/run.h"

namespace qm::cli {

inline constexpr int mqsc_differs = 1;

/// Runs the script on a new manager in a scratch folder, and prints how the real one differs from that.
/// Returns the exit status.
int diff_mqsc(MqscOptions options);

}  // namespace qm::cli
