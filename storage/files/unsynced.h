#pragma once

#include "storage/files/file.h"

namespace qm::storage {

/// Renames a file whose place does not matter after a power cut. A source that has gone is ignored.
void move_unsynced(const Path& source, const Path& target);

}  // namespace qm::storage
