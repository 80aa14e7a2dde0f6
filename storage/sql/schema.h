#pragma once

#include "storage/sql/database.h"

namespace qm::storage {

/// Makes a store of an empty database.
void create_schema(Database& database);
/// Applies the settings that every connection needs.
void configure(Database& database);
/// Throws Failure unless it is a store that this build reads.
void check_format(Database& database);

}  // namespace qm::storage
