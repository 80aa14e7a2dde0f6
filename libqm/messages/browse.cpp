#include "libqm/messages/browse.h"

#include "libqm/channels/connection.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {

struct Browser::State {
    Manager& manager;
    std::string queue;
    Scan scan;
    Bodies bodies;
    ListedHandle handle;
};

Browser::Browser(Manager& manager, std::string_view queue, Selection selection, Bodies bodies) {
    Snapshot tx = Connection{manager}.read();
    const std::string name = resolve_for_get(tx, queue).name;
    require_rights(tx, {RequiredAuthority::on_queue(queue, Authority::browse)});
    state_ = std::make_unique<State>(
        State{manager,
              name,
              Scan{tx, visible_lanes(tx, name), std::move(selection), Scan::Purpose::browse},
              bodies,
              {manager, queue, name, HandleStatus::browse}});
}

Browser::~Browser() = default;

const std::string& Browser::queue() const {
    return state_->queue;
}

Chunk Browser::next() {
    Chunk chunk;
    while (chunk.empty() && !state_->scan.done()) {
        Snapshot tx{state_->manager};
        chunk = state_->scan.read(tx, state_->bodies == Bodies::wanted);
        tx.commit();
    }
    return chunk;
}

std::uint64_t count_messages(Manager& manager, std::string_view queue, Selection selection) {
    Snapshot first = Connection{manager}.read();
    const std::string name = resolve_for_input(first, queue).name;
    if (selection.filters() || !holds(first, RequiredAuthority::on_queue(queue, Authority::inq)))
        require_rights(first, {RequiredAuthority::on_queue(queue, Authority::browse)});
    if (!selection.filters()) {
        const std::uint64_t depth = queue_depth(first, name);
        first.commit();
        return std::min(depth, selection.limit.value_or(depth));
    }
    Scan scan{first, visible_lanes(first, name), std::move(selection), Scan::Purpose::browse};
    first.commit();
    return scan.count(manager);
}

}  // namespace qm
