#pragma once

#include "storage/sql/database.h"

namespace qm::storage {

enum class FileKind { store, backup };

/// Smaller pages make bulk work slower, and larger ones a single put.
inline constexpr std::int64_t page_bytes = 8192;
inline constexpr std::int64_t page_bytes_of_format_1 = 4096;

/// The tables and indexes are made first, so their roots are the pages from 2 to this one. Salvage starts
/// there.
inline constexpr std::uint32_t last_root_page = 12;
inline constexpr std::uint32_t last_root_page_of_format_1 = 9;

/// Gives an empty database the tables, and leaves its transaction open. There is no journal, so the file is
/// worthless until `finish_draft`.
void begin_draft(Database& database, FileKind kind);
/// Commits and syncs it. A store is left ready for a write-ahead log, and with none.
void finish_draft(Database& database, FileKind kind);
/// Throws Failure unless it is of that kind, and this build reads it. One of format 1 is given temporary
/// views, through which it can be read like any other.
void check_format(Database& database, FileKind kind = FileKind::store);

}  // namespace qm::storage
