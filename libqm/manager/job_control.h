#pragma once

#include "storage/files/stops.h"

namespace qm {

/// For a program's `main`: makes Ctrl-Z wait until no store is held.
using storage::handle_stops;

}  // namespace qm
