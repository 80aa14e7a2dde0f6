#pragma once

#include "storage/commit/lock_file.h"

// Putting one database in the place of another, for a migration, a compaction, a restore or a salvage.
//
// A database must never meet another's log. So the new one is first given the name store.next, which is the
// step that commits the swap. Then the old log goes, and then the new database takes its place. Whoever finds
// store.next finishes those steps. A reader that has the old files open goes on with them.
namespace qm::storage {

Path log_path(const Path& database);
/// Of the log's index, which is shared memory.
Path index_path(const Path& database);
Path journal_path(const Path& database);
/// Where a new database is written. One that a crash leaves behind is replaced by the next.
Path draft_path(const Path& folder);
/// There is a file here only while a swap is unfinished.
Path next_path(const Path& folder);

/// Whether the new database has the same messages. If not, connections that have used the old one fail from
/// then on, since their claims and cursors mean nothing in the new one.
enum class Content { same, other };

/// `fresh` must be synced, on the same file system, and have no log. Call it in the write turn.
void swap_in(const LockFile& locks, const Path& fresh, Content content);
void finish_swap(const LockFile& locks);

}  // namespace qm::storage
