#pragma once

namespace qm::storage {

/// For a child of `fork`, before it opens a store. SQLite remembers the locks that its process holds on each
/// file, and a child inherits that memory without the locks. After this call it takes every file for a new
/// one.
void forget_parents_databases();

}  // namespace qm::storage
