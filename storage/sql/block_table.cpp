#include "storage/sql/block_table.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "storage/sql/checksum.h"

namespace qm::storage {
namespace {

static_assert(std::endian::native == std::endian::little, "a block's ends are stored as they lie in memory");

constexpr std::size_t piece_bytes = 512 << 10;

std::int64_t block_checksum(BlockId id, const Block& block) {
    return checksum_of(block.data, block.ends_as_bytes(), id);
}

std::int64_t block_checksum_of_format_1(const Block& block) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(checksum_of(block.data)) +
                                     static_cast<std::uint64_t>(checksum_of(block.ends_as_bytes())));
}

}  // namespace

void write_block(Database& database, BlockId id, const Block& block) {
    const std::string_view data = block.data;
    constexpr const char* insert = "INSERT INTO block VALUES(?,?,?,?)";
    database.run(insert, id, block_checksum(id, block), Blob{block.ends_as_bytes()},
                 Blob{data.substr(0, piece_bytes)});
    for (std::size_t piece = 1; piece * piece_bytes < data.size(); ++piece)
        database.run(insert, id + static_cast<BlockId>(piece), std::int64_t{0}, Blob{},
                     Blob{data.substr(piece * piece_bytes, piece_bytes)});
}

Block read_block(Database& database, BlockId id) {
    Block block;
    std::int64_t checksum = 0;
    Query pieces = database.query("SELECT checksum,ends,data FROM block WHERE id>=? AND id<? ORDER BY id", id,
                                  id + ids_per_block);
    while (pieces.step()) {
        if (const std::string_view ends = pieces.bytes(1); ends.size() >= sizeof(std::uint32_t)) {
            checksum = pieces.integer(0);
            block.ends.resize(ends.size() / sizeof(std::uint32_t));
            std::memcpy(block.ends.data(), ends.data(), block.ends_as_bytes().size());
            reserve_for_bodies(block.data,
                               std::min<std::size_t>(block.ends.back(), piece_bytes * ids_per_block));
        }
        block.data.append(pieces.bytes(2));
    }
    if (block.ends.empty() && block.data.empty()) database.damaged(fmt::format("block {} is missing", id));
    if (!block.well_formed() ||
        checksum != (database.format() == 1 ? block_checksum_of_format_1(block) : block_checksum(id, block)))
        database.damaged(fmt::format("the message bodies in block {} fail their checksum", id));
    return block;
}

std::int64_t erase_block(Database& database, BlockId id) {
    std::int64_t bytes = 0;
    for (Query rows =
             database.query("SELECT length(data) FROM block WHERE id>=? AND id<?", id, id + ids_per_block);
         rows.step();)
        bytes += rows.integer(0);
    database.run("DELETE FROM block WHERE id>=? AND id<?", id, id + ids_per_block);
    return bytes;
}

std::int64_t read_references(Database& database, BlockId id) {
    // A damaged id misleads a search, which then ends beside it. A count that is too low would cost bodies.
    for (const char* nearest : {"SELECT * FROM share WHERE block>=? ORDER BY block",
                                "SELECT * FROM share WHERE block<? ORDER BY block DESC"}) {
        Query row = database.query(nearest, id);
        if (!row.step()) continue;
        if (database.format() > 1 && row.integer(2) != checksum_of(row.integer(0), row.integer(1)))
            database.damaged(
                fmt::format("the reference count of block {} fails its checksum", row.integer(0)));
        if (row.integer(0) == id) return 1 + row.integer(1);
    }
    return 1;
}

void write_references(Database& database, BlockId id, std::int64_t references) {
    if (references > 1) {
        database.run("REPLACE INTO share VALUES(?,?,?)", id, references - 1, checksum_of(id, references - 1));
    } else {
        database.run("DELETE FROM share WHERE block=?", id);
    }
}

BlockId BlockTable::save(const std::shared_ptr<const Block>& block) {
    if (const auto known = saved_.find(block); known != saved_.end()) return known->second;
    const BlockId id = counters_.reserve(1) * ids_per_block;
    first_saved_ = std::min(first_saved_, id);
    write_block(database_, id, *block);
    counters_.stored_bytes += std::ssize(block->data);
    release(id);  // A block with no row in `share` counts as having one reference.
    return saved_[block] = id;
}

std::shared_ptr<const Block> BlockTable::load(BlockId id) {
    if (last_ && id == last_id_) return last_;
    auto block = std::make_shared<Block>(read_block(database_, id));
    bytes_read_ += block->data.size() + block->ends_as_bytes().size();
    last_id_ = id;
    return last_ = std::move(block);
}

std::optional<std::uint32_t> BlockTable::mean_length(const Slice& slice) {
    Query row = database_.query("SELECT ends FROM block WHERE id=?", slice.block);
    const std::string_view ends = row.step() ? row.bytes(0) : "";
    if (std::size_t{slice.offset} + slice.slots.span() > ends.size() / sizeof(std::uint32_t))
        return std::nullopt;
    const auto start_of = [&](std::size_t index) {
        std::uint32_t start = 0;
        if (index > 0) std::memcpy(&start, &ends[(index - 1) * sizeof start], sizeof start);
        return start;
    };
    std::uint32_t bytes = 0;
    for (const Slot slot : slice.slots)
        bytes += start_of(slice.offset + slot + 1) - start_of(slice.offset + slot);
    return static_cast<std::uint32_t>(bytes / slice.slots.count());
}

void BlockTable::flush() {
    for (const auto& [id, change] : std::exchange(changes_, {})) {
        if (change == 0) continue;
        const std::int64_t before = id >= first_saved_ ? 1 : read_references(database_, id);
        if (std::max(before, before + change) > 1) write_references(database_, id, before + change);
        if (before + change <= 0) counters_.stored_bytes -= erase_block(database_, id);
    }
}

}  // namespace qm::storage
