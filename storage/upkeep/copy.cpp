#include "storage/upkeep/copy.h"

#include "storage/sql/block_table.h"
#include "storage/sql/schema.h"
#include "storage/upkeep/block_uses.h"

namespace qm::storage {
namespace {

void copy_rows(Query rows, Database& to, const char* insert) {
    while (rows.step()) to.run_with_row(insert, rows);
}

/// The others become empty, so that each body keeps its index.
Block with_only(const Block& block, const Bitmap& bodies) {
    Block kept;
    for (Slot index = 0; index < block.ends.size(); ++index) {
        if (bodies.has(index)) kept.data.append(block.body(index));
        kept.ends.push_back(static_cast<std::uint32_t>(kept.data.size()));
    }
    return kept;
}

}  // namespace

void copy_all_but_bodies(Database& from, Database& to) {
    copy_rows(from.query("SELECT * FROM record WHERE kind<>?", backup_record_kind), to,
              "INSERT INTO record VALUES(?,?,?)");
    copy_rows(from.query("SELECT * FROM lane"), to, "INSERT INTO lane VALUES(?,?,?,?,?,?,?,?,?)");
    copy_rows(from.query("SELECT * FROM segment"), to, "INSERT INTO segment VALUES(?,?,?,?,?,?,?)");
    copy_rows(from.query("SELECT * FROM share"), to, "INSERT INTO share VALUES(?,?)");
}

void rebuild(Database& from, const Path& path) {
    remove_file(path);
    File::open_or_create(path);
    Database to{path};
    begin_draft(to, FileKind::store);
    copy_all_but_bodies(from, to);
    BlockUses uses{from};
    uses.add_all();
    uses.for_each([&](const BlockUse& use) {
        const Block block = read_block(from, use.block);
        if (use.bodies.count() == block.ends.size()) return write_block(to, use.block, block);
        write_block(to, use.block, with_only(block, use.bodies));
    });
    to.run("COMMIT");
}

}  // namespace qm::storage
