#pragma once

#include <optional>
#include <string_view>

#include "storage/files/file.h"

// A bell is an empty file in a store's folder, whose time a commit sets, so that a consumer can sleep through
// the commits for other queues. The first to wait for one makes it. Queues share 1,024 bells, so temporary
// ones do not leave a file each.
namespace qm::storage {

/// In place of a queue: the bell that every consumer listens to.
inline constexpr std::string_view every_queue;

/// It reports no failure: those who wait also look once a second.
void ring_bell(const Path& store_folder, std::string_view queue);
/// The file to watch. Nothing if it is missing and cannot be made.
std::optional<Path> hang_bell(const Path& store_folder, std::string_view queue);

}  // namespace qm::storage
