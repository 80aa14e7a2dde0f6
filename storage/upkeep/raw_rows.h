#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "storage/upkeep/pages.h"

namespace qm::storage {

/// A row as a page holds it. Only its shape tells which table it is of.
struct RawRow {
    /// Not set for an index's entry, or a row of a table that has no row ids.
    std::optional<std::int64_t> id;
    std::vector<Value> columns;
    /// Its page may be a free one, so the row may have been deleted.
    bool doubtful = false;
};

/// Calls `visit` for each row that can be read, by SQLite's file format: first those that the tables' roots
/// lead to, and then those of pages that damage has cut off. Returns how many pages of tables and indexes, or
/// parts of them, could not be read.
std::uint64_t scan_rows(const Pages& pages, const std::function<void(RawRow&)>& visit);
/// The same for one table, as far as its root leads.
void scan_table(const Pages& pages, Pages::Number root, const std::function<void(RawRow&)>& visit);

}  // namespace qm::storage
