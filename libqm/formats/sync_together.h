#pragma once

#include <cstddef>
#include <functional>

namespace qm {

/// How many files to keep open for one `sync_together`.
inline constexpr std::size_t max_files_synced_together = 128;

/// Calls `sync_file` with each index below `count`, from several threads, as a disk serves syncs that wait
/// together with one flush. It throws what any call has thrown.
void sync_together(std::size_t count, const std::function<void(std::size_t)>& sync_file);

}  // namespace qm
