#pragma once

#include <optional>

#include "storage/commit/lock_file.h"

// From store format 1, which has a rollback journal and fewer checksums.
namespace qm::storage {

/// Whether the store has format 1. Throws Failure if its file is missing, or is no database at all.
bool needs_migration(const Path& folder);
/// Rewrites the store in the present format, whole or not at all, unless another process has just done so.
/// Returns why it cannot be yet, if the disk is full or the store is damaged.
std::optional<Failure> migrate(const LockFile& locks);

/// Whether a crash has left a commit that must be rolled back.
bool has_hot_journal(const Path& folder);
/// Copies the database into another folder, rolls it back there, and returns the copy's path.
Path copy_rolled_back(const Path& folder, const Path& scratch);

}  // namespace qm::storage
