#pragma once

#include "storage/sql/database.h"

// Filling one database from another.

namespace qm::storage {

/// The kind of the records that describe a backup. They are no part of a store.
inline constexpr std::string_view backup_record_kind = "backup";

/// Copies every table but the blocks.
void copy_all_but_bodies(Database& from, Database& to);
/// Writes and syncs a store's database at `path`, with what is live in `from`. A body that no message has any
/// longer is left out, even where it shares a block with one that is kept.
void rebuild(Database& from, const Path& path);

}  // namespace qm::storage
