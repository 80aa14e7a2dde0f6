// The target for the rows of a store.

#include "storage/store.h"

#include "storage/model/packer.h"
#include "storage/sql/checksum.h"
#include "storage/sql/lane_table.h"
#include "storage/transaction.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {
namespace {

using storage::Blob;

/// A store with one block, whose id is 256, and one segment, in the lane of queue Q.
storage::Path new_store() {
    storage::Path folder = scratch() / "store";
    storage::make_folder(folder, storage::Permissions::owner_only);
    storage::Store::create(folder);
    storage::Packer packer;
    packer.add("body");
    storage::Store store{folder};
    storage::Transaction tx{store};
    tx.append({"Q"}, packer.take().front(), storage::Order::arrival);
    tx.commit();
    return folder;
}

std::string_view take_part(std::string_view& input) {
    if (input.size() < 2) return {};
    const std::string_view part =
        input.substr(2, static_cast<std::uint8_t>(input[0]) + 256U * static_cast<std::uint8_t>(input[1]));
    input.remove_prefix(2 + part.size());
    return part;
}

void plant_rows(const storage::Path& folder, std::string_view input) {
    static storage::Database database{storage::Store::database_path(folder)};
    const std::string_view slices = take_part(input);
    const std::string_view ends = take_part(input);
    constexpr std::int64_t horizon = 10'000;
    database.execute("PRAGMA synchronous=OFF;BEGIN");
    storage::LaneRow lane;
    if (storage::Query row = database.query("SELECT * FROM lane"); row.step())
        lane = storage::read_lane(database, row);
    lane.depth = lane.horizon = horizon;
    storage::write_lane(database, lane);
    const storage::Position last = storage::make_position(10, horizon - 1);
    database.run("UPDATE segment SET last=?,checksum=?,slices=?", last,
                 storage::checksum_of(slices, lane.id, last, -1, std::string_view{}), Blob{slices});
    database.run("UPDATE block SET id=256,checksum=?,ends=?,data=?", storage::checksum_of(input, ends, 256),
                 Blob{ends}, Blob{input});
    database.execute("COMMIT");
}

/// Reads each batch, moves its first message to another queue, and changes its second where it stands.
void use_rows(storage::Transaction& tx) {
    for (storage::Cursor cursor{{"Q"}}; auto batch = tx.next(cursor);) {
        tx.load(*batch);
        const storage::Slot last = batch->slots().span() - 1;
        exercise({batch->id(last), batch->descriptor, batch->body(last)});
        const storage::Batch moved = batch->split_off(1);
        tx.append({"OTHER"}, moved, storage::Order::priority);
        tx.remove(moved);
        batch->descriptor.user = "other";
        tx.amend(batch->first(1));
    }
    tx.clear({"OTHER"});
    tx.clear({"Q"});
}

}  // namespace

void stored_rows(std::string_view input) {
    static const storage::Path folder = new_store();
    static storage::Store store{folder};
    plant_rows(folder, input);
    try {
        storage::Transaction tx{store};
        use_rows(tx);
    } catch (const storage::Failure& failure) {
        require(failure.kind() == storage::Failure::Kind::damaged,
                std::string{"it is damage: "} + failure.what());
    }
}

}  // namespace qm::fuzz
