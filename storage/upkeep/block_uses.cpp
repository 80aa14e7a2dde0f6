#include "storage/upkeep/block_uses.h"

#include <fmt/format.h>

#include <algorithm>

#include "storage/sql/block_table.h"
#include "storage/sql/segment_table.h"

namespace qm::storage {

BlockUses::BlockUses(Database& database) : database_(database) {
    database_.execute(
        "DROP TABLE IF EXISTS temp.use;CREATE TEMP TABLE use(block INTEGER,offset,slots,weight,own_parts)");
}

void BlockUses::add(const Slice& slice) {
    database_.run("INSERT INTO use VALUES(?,?,?,?,?)", slice.block, std::int64_t{slice.offset},
                  Blob{slice.slots.bytes()}, static_cast<std::int64_t>(slice.slots.count() * slice.typical),
                  std::int64_t{slice.own_parts});
}

bool BlockUses::add_all() {
    bool all = true;
    for (Query rows = database_.query("SELECT * FROM segment"); rows.step();)
        all &= !damage_in([&] {
            for (const Entry& entry : read_segment(database_, rows).entries) add(entry);
        });
    return all;
}

void BlockUses::for_each(const std::function<void(const BlockUse&)>& visit) {
    BlockUse use;
    for (Query rows = database_.query("SELECT * FROM use ORDER BY block"); rows.step();) {
        if (use.references > 0 && rows.integer(0) != use.block) visit(std::exchange(use, {}));
        use.block = rows.integer(0);
        ++use.references;
        use.weight += rows.integer(3);
        const auto offset = static_cast<Slot>(rows.integer(1));
        const auto own_parts = static_cast<Slot>(rows.integer(4));
        for (const Bitmap slots = Bitmap::from_bytes(rows.bytes(2)); const Slot slot : slots) {
            use.bodies.add(offset + slot);
            use.bodies.add(offset + slot + own_parts);
        }
    }
    if (use.references > 0) visit(use);
}

Query BlockUses::unused_rows() {
    return database_.query("SELECT id FROM block WHERE id-id%? NOT IN (SELECT block FROM use)",
                           ids_per_block);
}

Block read_used_block(Database& database, const BlockUse& use) {
    Block block = read_block(database, use.block);
    if (use.bodies.span() > block.ends.size())
        database.damaged(fmt::format("a message lies outside block {}", use.block));
    return block;
}

Block with_only(const Block& block, const Bitmap& bodies) {
    Block kept;
    for (Slot index = 0; index < std::min<std::size_t>(block.ends.size(), bodies.span()); ++index) {
        if (bodies.has(index)) kept.data.append(block.body(index));
        kept.ends.push_back(static_cast<std::uint32_t>(kept.data.size()));
    }
    return kept;
}

bool recount_references(Database& database, Counters& counters) {
    BlockUses uses{database};
    if (!uses.add_all()) return false;
    database.run("DELETE FROM share");
    counters.live_bytes = 0;
    uses.for_each([&](const BlockUse& use) {
        if (use.references > 1) write_references(database, use.block, use.references);
        counters.live_bytes += use.weight;
    });
    database.run("DELETE FROM block WHERE id-id%? NOT IN (SELECT block FROM use)", ids_per_block);
    counters.stored_bytes = database.number("SELECT sum(length(data)) FROM block");
    return true;
}

}  // namespace qm::storage
