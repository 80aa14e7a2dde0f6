#pragma once

#include <string_view>

#include "storage/claim_board.h"

namespace qm::storage {

/// Deletes the queue's lanes whose rows are damaged, and their segments unread, and returns whether there
/// were any. It leaves them if the queue seems to have messages that are claimed or in flight.
bool erase_damaged_lanes(Database& database, ClaimBoard& claims, std::string_view queue);

}  // namespace qm::storage
