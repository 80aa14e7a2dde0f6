#pragma once

#include "storage/files/file.h"

// Who may use a folder. What is later created in it follows it: see file.h.

namespace qm::storage {

bool is_root_or_owner_of(const Path& folder);

}  // namespace qm::storage
