#pragma once

#include <map>
#include <memory>

#include "storage/model/batch.h"
#include "storage/sql/counters.h"

namespace qm::storage {

/// A large block is cut into rows with consecutive ids, since SQLite copies a whole row to write or read it.
inline constexpr BlockId ids_per_block = 256;

void write_block(Database& database, BlockId id, const Block& block);
/// Throws Failure if the block is missing or fails its checksum.
Block read_block(Database& database, BlockId id);
/// Returns the bytes of bodies that it held.
std::int64_t erase_block(Database& database, BlockId id);

/// How many slices refer to a block. Throws Failure if the count is damaged.
std::int64_t read_references(Database& database, BlockId id);
/// Only a count above one has a row.
void write_references(Database& database, BlockId id, std::int64_t references);

/// The stored blocks, during a transaction.
///
/// A block lives while a slice refers to it. Changes to that count are netted until `flush`, so moving a
/// slice writes nothing here; and the count is kept apart from the block, so changing it rewrites no body.
class BlockTable {
public:
    BlockTable(Database& database, Counters& counters) : database_(database), counters_(counters) {}

    /// Stores the block, unless this transaction has done so. It is dropped again unless `refer` is called.
    BlockId save(const std::shared_ptr<const Block>& block);
    std::shared_ptr<const Block> load(BlockId id);
    /// The mean length of a slice's bodies, which are not read. It is unchecked, so fit only for an estimate.
    std::optional<std::uint32_t> mean_length(const Slice& slice);
    void refer(BlockId id) { ++changes_[id]; }
    void release(BlockId id) { --changes_[id]; }
    void flush();

    [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

private:
    Database& database_;
    Counters& counters_;
    std::map<std::weak_ptr<const Block>, BlockId, std::owner_less<>> saved_;
    std::map<BlockId, std::int64_t> changes_;
    BlockId first_saved_ = INT64_MAX;
    BlockId last_id_ = 0;
    std::shared_ptr<const Block> last_;
    std::uint64_t bytes_read_ = 0;
};

}  // namespace qm::storage
