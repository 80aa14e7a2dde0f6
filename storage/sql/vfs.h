#pragma once

#include <cstdint>

struct sqlite3;

namespace qm::storage {

/// Removing messages can take a few new pages before it frees any. So that it works on a full disk, a store's
/// file has this much room after its last page. SQLite goes by the header, and takes no notice of it.
inline constexpr std::int64_t spare_room = 128 << 10;

/// The name of the SQLite VFS that stores use. It is the default one, and changes no sync and no order:
///
/// - A transaction's frames are written together, as are a checkpoint's pages, and runs of reads are fetched
/// together. Small
///   pages keep a single put cheap, and this gives bulk work the speed of large ones.
/// - The disk starts on a large change while the rest is being written.
/// - A checkpoint leaves the spare room in place.
/// - A failing disk is reported as one, and not as a damaged store.
const char* store_vfs();

/// Lets writes to the database itself be joined, and so fail late. That is safe only in a checkpoint that no
/// reader holds up: SQLite then syncs the database before it counts any frame as copied.
void join_writes(sqlite3* connection, bool join);

/// Whether a read of the connection's database has ever failed.
bool has_failed_to_read(sqlite3* connection);
/// Whether a write has. The connection can then write no more.
bool has_failed_to_write(sqlite3* connection);

}  // namespace qm::storage
