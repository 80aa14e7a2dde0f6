#include "storage/upkeep/damaged_lanes.h"

#include <vector>

namespace qm::storage {

bool erase_damaged_lanes(Database& database, ClaimBoard& claims, std::string_view queue) {
    std::vector<LaneRow> sound;
    std::vector<LaneId> damaged;
    for (Query row = database.query("SELECT * FROM lane WHERE queue=?", queue); row.step();) {
        const LaneId id = row.integer(3);
        const bool in_flight =
            row.integer(1) == static_cast<std::int64_t>(Lane::Kind::sent) && row.integer(4) != 0;
        if (in_flight || claims.any_in(id)) return false;
        if (damage_in([&] { sound.push_back(read_lane(database, row)); })) damaged.push_back(id);
    }
    if (damaged.empty()) return false;
    database.run("DELETE FROM lane WHERE queue=?", queue);
    for (const LaneRow& row : sound) write_lane(database, row);
    // The id may be what is damaged, and so be that of another lane.
    for (const LaneId id : damaged)
        database.run("DELETE FROM segment WHERE lane=?1 AND NOT EXISTS(SELECT 1 FROM lane WHERE id=?1)", id);
    database.run("DELETE FROM sieve WHERE lane NOT IN (SELECT id FROM lane)");
    return true;
}

}  // namespace qm::storage
