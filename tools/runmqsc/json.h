#pragma once

#include "libqm/mqsc/result.h"

namespace qm::cli {

/// Prints an object for each reply, or one for a command that has none. Comments and END print nothing.
void print_json(const mqsc::Result& result);

}  // namespace qm::cli
