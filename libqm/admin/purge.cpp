#include "libqm/admin/purge.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include "libqm/audit/audit.h"
#include "libqm/channels/forward.h"
#include "libqm/messages/browse.h"
#include "libqm/messages/mover.h"
#include "libqm/messages/queue.h"
#include "libqm/objects/catalog.h"
#include "libqm/reroute/lease.h"
#include "libqm/rights/check.h"

namespace qm {
namespace {

std::vector<Object> queues_to_purge(Transaction& tx, const std::string& pattern) {
    if (pattern.find_first_of("*?[") == std::string::npos) {
        Object queue = require_object(tx, ObjectClass::queue, pattern);
        if (queue.type == ObjectType::local_queue) return {std::move(queue)};
        throw Error{Reason::q_type_error,
                    fmt::format("{} is not a local queue, and holds no messages", pattern),
                    "Name the local queue that it leads to."};
    }
    std::vector<Object> queues = list_objects(tx, ObjectClass::queue);
    std::erase_if(queues, [&](const Object& queue) {
        return queue.type != ObjectType::local_queue ||
               ::fnmatch(pattern.c_str(), queue.name.c_str(), 0) != 0 ||
               (queue.name.starts_with("SYSTEM.") && !pattern.starts_with("SYSTEM."));
    });
    return queues;
}

}  // namespace

struct Purge::Scans {
    /// For each queue, a pass over what can be taken, and one over all that is there.
    std::vector<std::pair<Scan, Scan>> of_queues;
};

Purge::Purge(Manager& manager, const std::string& pattern)
    : manager_(manager), scans_(std::make_unique<Scans>()) {
    take_in(manager);
    Transaction tx{manager};
    std::vector<Need> needs;
    for (const Object& queue : queues_to_purge(tx, pattern)) {
        needs.push_back(Need::on_queue(queue.name, Authority::clr));
        require_not_leased(tx, ObjectClass::queue, queue.name);
        counts_.push_back({queue.name, queue_depth(tx, queue.name)});
        scans_->of_queues.emplace_back(Scan{tx, free_lanes(tx, queue.name), {}, Scan::Purpose::take},
                                       Scan{tx, visible_lanes(tx, queue.name), {}, Scan::Purpose::browse});
    }
    require_rights(tx, needs);
}

Purge::~Purge() = default;

void Purge::run() {
    for (std::size_t index = 0; index < counts_.size(); ++index) {
        Count& count = counts_[index];
        if (count.found == 0) continue;
        auto& [takeable, present] = scans_->of_queues[index];
        Mover mover{
            std::move(takeable),
            {.direct = [](Transaction& /*tx*/, Descriptor& /*descriptor*/) -> Target { return Discard{}; }}};
        mover.run(manager_, {.progress = [&](const MoveTally& tally) { count.purged = tally.moved; }},
                  [&](Transaction& tx) {
                      require_not_leased(tx, ObjectClass::queue, count.queue);
                      if (const std::uint64_t more = mover.tally().moved - count.purged)
                          audit(tx, {"purge", count.queue, "", more});
                  });
        count.held = count_rest(manager_, std::move(present));
    }
}

}  // namespace qm
