#pragma once

#include "storage/model/time.h"

namespace qm {

/// The duration in an environment variable, or `usual` if that is unset or empty. Throws Error (usage).
Duration duration_from_environment(const char* variable, Duration usual);

}  // namespace qm
