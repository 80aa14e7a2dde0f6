#pragma once

#include <memory>

#include "storage/files/file.h"

namespace qm::storage {

/// Opens a file that SQLite may have open too, for writing if that is allowed. Null if there is none.
///
/// Closing any descriptor of a file drops all the process's POSIX locks on it, SQLite's among them. So the
/// process has one descriptor for each such file, and each `Database` keeps it open for as long as it lives.
std::shared_ptr<const File> open_beside_sqlite(const Path& path);

}  // namespace qm::storage
