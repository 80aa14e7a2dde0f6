#pragma once

#include "libqm/rights/check.h"

namespace qm {

/// Whether the user of this name, such as a message's, holds the right, in person or through a group.
/// It looks the name up with NSS, which the static commands cannot do.
bool user_holds(Transaction& tx, const std::string& user, const Need& need);

}  // namespace qm
