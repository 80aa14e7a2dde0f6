#pragma once

#include "storage/sql/database.h"
#include "storage/upkeep/upkeep.h"

namespace qm::storage {

/// The checks of `verify`, on a store or a backup that nobody is changing.
Inspection inspect(Database& database);
/// Throws Failure (damaged), naming the first problem, if there is any.
void require_sound(const Database& database, const Inspection& inspection);

}  // namespace qm::storage
