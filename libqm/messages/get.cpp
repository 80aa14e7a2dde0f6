#include "libqm/messages/get.h"

#include "libqm/channels/forward.h"
#include "libqm/messages/arrivals.h"
#include "libqm/messages/queue.h"
#include "libqm/messages/scan.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {

Message first_message(const Chunk& claimed) {
    const Batch& batch = claimed.batches.at(0);
    const storage::Slot slot = batch.slots().find(0);
    return {batch.id(slot), batch.descriptor, batch.body(slot)};
}

struct Getter::State {
    /// One step of the pass. Claims what it finds.
    void look() {
        Transaction tx{manager};
        const std::string previous = std::exchange(queue, resolve_for_get(tx, name).name);
        looked = true;
        if (scan.done()) {
            const std::vector<Lane> lanes = free_lanes(tx, queue);
            const bool only_new =
                !std::exchange(passed_over_some, false) && queue == previous && !options.selects_by_age;
            only_new ? scan.extend(tx, lanes) : scan.restart(tx, lanes);
        }
        passed_over_some = passed_over_some || tx.store().has_claims(queue);
        chunk = scan.read(tx, true, options.at_once);
        if (!chunk.empty()) claim = tx.store().claim(chunk.batches);
        tx.commit();
    }

    void release() {
        passed_over_some = passed_over_some || !chunk.empty();
        chunk = {};
        claim.reset();
    }

    Manager& manager;
    std::string name;
    std::string queue;
    GetOptions options;
    Scan scan;
    Arrivals arrivals{manager};
    /// Whether the pass has left behind messages that may be free by the next one.
    bool passed_over_some = false;
    bool looked = false;
    Chunk chunk;
    std::optional<storage::Claim> claim;
};

Getter::Getter(Manager& manager, std::string_view queue, GetOptions options) {
    take_in(manager);
    Transaction tx{manager};
    std::string local = resolve_for_input(tx, queue).name;
    require_rights(tx, {Need::on_queue(queue, Authority::get)});
    if (options.selection.older_than) options.selects_by_age = true;
    Scan scan{tx, free_lanes(tx, local), std::move(options.selection), Scan::Purpose::take};
    state_ = std::make_unique<State>(
        State{manager, std::string{queue}, std::move(local), std::move(options), std::move(scan)});
}

Getter::~Getter() = default;

const std::string& Getter::queue() const {
    return state_->queue;
}

const Chunk& Getter::claim() {
    State& get = *state_;
    get.release();
    get.arrivals.begin(get.options.wait);
    while (get.chunk.empty() && !get.scan.exhausted() &&
           (!get.scan.done() || !get.looked || get.arrivals.wait(get.options.cancelled)))
        get.look();
    return get.chunk;
}

void Getter::settle(std::uint64_t count) {
    State& get = *state_;
    if (get.chunk.empty()) return;
    // The reader has the messages, so they go even if the manager has been ended meanwhile.
    Transaction tx{get.manager, Manager::Need::any_state};
    for (Batch& batch : get.chunk.batches) {
        const std::uint64_t size = batch.size();
        if (count < size) {
            batch.keep(batch.slots().first(count));
            get.passed_over_some = true;
        }
        tx.store().remove(batch);
        count -= std::min(count, size);
    }
    tx.commit();
    get.chunk = {};
    get.release();
}

void Getter::settle_by(const std::function<void(Transaction&, const Batch&)>& dispose) {
    Transaction tx{state_->manager, Manager::Need::any_state};
    for (const Batch& batch : state_->chunk.batches) dispose(tx, batch);
    tx.commit();
    state_->release();
}

}  // namespace qm
