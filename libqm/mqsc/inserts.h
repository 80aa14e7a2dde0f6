#pragma once

#include "libqm/base/inserts.h"

namespace qm::mqsc {

struct Statement;

/// Replaces the inserts in a command's values, which stay single values whatever the inserts hold.
void fill_inserts(Statement& statement, const Inserts& inserts);

}  // namespace qm::mqsc
