#include "storage/upkeep/flow.h"

#include "storage/lane.h"
#include "storage/upkeep/hold.h"

namespace qm::storage {

std::map<std::string, Flow> queue_flows(Store& store) {
    Hold hold{store};
    std::map<std::string, Flow> flows;
    // A message that is in flight has not left yet, and was counted in when it was ready.
    for (Query rows = hold.read().query(
             "SELECT queue,sum(appended*(kind=?1)),sum(depth) FROM lane WHERE kind<=?1 GROUP BY queue",
             static_cast<std::int64_t>(Lane::Kind::ready));
         rows.step();)
        flows[std::string{rows.bytes(0)}] = {
            static_cast<std::uint64_t>(rows.integer(1)),
            static_cast<std::uint64_t>(std::max<std::int64_t>(rows.integer(1) - rows.integer(2), 0))};
    return flows;
}

}  // namespace qm::storage
