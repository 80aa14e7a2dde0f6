#pragma once

#include "storage/sql/database.h"

namespace qm::storage {

enum class FileKind { store, backup };

/// Makes a store of an empty database.
void create_schema(Database& database);
/// Gives an empty database the tables, and leaves its transaction open. There is no journal, so the file is
/// worthless until that is committed.
void begin_draft(Database& database, FileKind kind);
/// Applies the settings that every connection needs. It waits up to `patience` for a program, such as
/// sqlite3, that does not take turns as qmkit's commands do.
void configure(Database& database, Duration patience);
/// Throws Failure unless it is of that kind, and this build reads it.
void check_format(Database& database, FileKind kind = FileKind::store);

}  // namespace qm::storage
