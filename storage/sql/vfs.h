#pragma once

#include <cstdint>

#include "storage/files/file.h"

namespace qm::storage {

/// The disk space that a store's journal keeps, so that messages can be removed when the disk is full.
inline constexpr std::uint64_t journal_reserve = 2 << 20;
/// Creates the journal durably if it is missing, and sets its reserve aside if there is room.
void prepare_journal(const Path& journal);

/// The name of the SQLite VFS that stores use. It is the default one, with less work per commit:
///
/// - Neighbouring writes are joined, and runs of reads fetched together. Small pages keep a single put
///   cheap, and this gives bulk work the speed of large ones. Nothing is held back past a sync.
/// - The journal is a permanent file, so its folder is synced once and not at every commit.
const char* store_vfs();

}  // namespace qm::storage
