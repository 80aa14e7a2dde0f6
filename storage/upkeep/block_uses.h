#pragma once

#include <functional>

#include "storage/sql/segment.h"

namespace qm::storage {

/// What the slices, between them, say of one block.
struct BlockUse {
    BlockId block = 0;
    std::int64_t references = 0;
    /// The sum of the slices' estimates of their bytes.
    std::int64_t weight = 0;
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
    /// Adds every slice of the database that can be read, and returns whether all could.
    bool add_all();
    /// In the order of the blocks' ids.
    void for_each(const std::function<void(const BlockUse&)>& visit);
    /// The ids of the rows of `block` to which no slice refers.
    Query unused_rows();

private:
    Database& database_;
};

/// Throws Failure if the block is damaged, or lacks a body that is used.
Block read_used_block(Database& database, const BlockUse& use);
/// The block with only these bodies. The others become empty, so that each keeps its index.
Block with_only(const Block& block, const Bitmap& bodies);

/// Works out every block's count of references anew, and removes those that have none. It changes nothing,
/// and returns false, if some slices cannot be read.
bool recount_references(Database& database, Counters& counters);

}  // namespace qm::storage
