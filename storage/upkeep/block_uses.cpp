#include "storage/upkeep/block_uses.h"

#include "storage/sql/block_table.h"
#include "storage/sql/segment_table.h"

namespace qm::storage {

BlockUses::BlockUses(Database& database) : database_(database) {
    database_.execute("DROP TABLE IF EXISTS temp.use;CREATE TEMP TABLE use(block INTEGER,offset,slots)");
}

void BlockUses::add(const Slice& slice) {
    database_.run("INSERT INTO use VALUES(?,?,?)", slice.block, std::int64_t{slice.offset},
                  Blob{slice.slots.bytes()});
}

void BlockUses::add_all() {
    for (Query rows = database_.query("SELECT id,last,correl_key,checksum,slices,lane FROM segment");
         rows.step();)
        for (const Entry& entry : read_segment(database_, rows).entries) add(entry);
}

void BlockUses::for_each(const std::function<void(const BlockUse&)>& visit) {
    BlockUse use;
    for (Query rows = database_.query("SELECT block,offset,slots FROM use ORDER BY block"); rows.step();) {
        if (use.references > 0 && rows.integer(0) != use.block) visit(std::exchange(use, {}));
        use.block = rows.integer(0);
        ++use.references;
        const auto offset = static_cast<Slot>(rows.integer(1));
        for (const Bitmap slots = Bitmap::from_bytes(rows.bytes(2)); const Slot slot : slots)
            use.bodies.add(offset + slot);
    }
    if (use.references > 0) visit(use);
}

Query BlockUses::unused_rows() {
    return database_.query("SELECT id FROM block WHERE id-id%? NOT IN (SELECT block FROM use)",
                           ids_per_block);
}

void BlockUses::remove_unused_rows() {
    database_.run("DELETE FROM block WHERE id-id%? NOT IN (SELECT block FROM use)", ids_per_block);
}

}  // namespace qm::storage
