#pragma once

#include "storage/sql/database.h"

namespace qm::storage {

/// The store's one counter, behind message ids, block ids and lane ids, during a transaction.
class Counter {
public:
    explicit Counter(Database& database) : database_(database) {}

    std::int64_t reserve(std::int64_t count);
    void flush();

private:
    Database& database_;
    std::optional<std::int64_t> next_;
};

}  // namespace qm::storage
