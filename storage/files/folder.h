#pragma once

#include <functional>
#include <string_view>

#include "storage/files/file.h"

// For folders that may hold very many files.

namespace qm::storage {

/// Gives each name, dot-names too, until `visit` returns false. A missing folder is empty.
void visit_folder(const Path& path, const std::function<bool(std::string_view)>& visit);
/// Dot-names do not count.
bool is_empty_folder(const Path& path);

/// Renames a file whose place does not matter after a power cut. A source that has gone is ignored.
void move_unsynced(const Path& source, const Path& target);

}  // namespace qm::storage
