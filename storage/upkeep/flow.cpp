#include "storage/upkeep/flow.h"

#include "storage/commit/hold.h"
#include "storage/sql/lane_table.h"

namespace qm::storage {

std::map<std::string, Flow> queue_flows(Store& store) {
    const Hold hold{store, Access::read};
    std::map<std::string, Flow> flows;
    std::map<std::string, std::uint64_t> depths;
    // A message that is in flight has not left yet, and was counted in when it was ready.
    for (Query rows = hold.database().query("SELECT * FROM lane WHERE kind<=?",
                                            static_cast<std::int64_t>(Lane::Kind::ready));
         rows.step();) {
        const LaneRow row = read_lane(hold.database(), rows);
        if (row.lane->kind == Lane::Kind::ready)
            flows[row.lane->queue].in += static_cast<std::uint64_t>(row.appended);
        depths[row.lane->queue] += static_cast<std::uint64_t>(row.depth);
    }
    for (const auto& [queue, depth] : depths)
        flows[queue].out = flows[queue].in - std::min(depth, flows[queue].in);
    return flows;
}

}  // namespace qm::storage
