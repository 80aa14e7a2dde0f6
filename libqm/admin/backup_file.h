#pragma once

#include "storage/upkeep/upkeep.h"

namespace qm {

/// Throws Error (refused) if the file is missing or is not a backup.
std::unique_ptr<storage::Backup> open_backup(const storage::Path& file);

}  // namespace qm
