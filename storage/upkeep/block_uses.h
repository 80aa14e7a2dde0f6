#pragma once

#include <functional>

#include "storage/sql/segment.h"

namespace qm::storage {

/// What the slices, between them, say of one block.
struct BlockUse {
    BlockId block = 0;
    std::int64_t references = 0;
    /// The indexes of the bodies that belong to some message.
    Bitmap bodies;
};

/// Gathers slices, and gives them back by block. They wait in a temporary table, so memory stays bounded.
/// A connection has one of these at a time.
class BlockUses {
public:
    explicit BlockUses(Database& database);

    /// The slice must lie within the largest block.
    void add(const Slice& slice);
    /// Adds every slice of the database.
    void add_all();
    /// In the order of the blocks' ids.
    void for_each(const std::function<void(const BlockUse&)>& visit);
    /// The ids of the rows of `block` to which no slice refers.
    Query unused_rows();
    void remove_unused_rows();

private:
    Database& database_;
};

}  // namespace qm::storage
