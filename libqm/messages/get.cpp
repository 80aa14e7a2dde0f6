#include "libqm/messages/get.h"

#include "libqm/base/background.h"
#include "libqm/channels/forward.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {

Message first_message(const Chunk& claimed) {
    const Batch& batch = claimed.batches.at(0);
    const storage::Slot slot = batch.slots().find(0);
    return {batch.id(slot), batch.descriptor, batch.body(slot)};
}

struct Getter::State {
    struct Held {
        Chunk chunk;
        std::optional<storage::Claim> claim;
    };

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
        Held found{scan.read(tx, true, options.at_once)};
        if (!found.chunk.empty()) found.claim = tx.store().claim(found.chunk.batches);
        tx.commit();
        held = std::move(found);
    }

    void release() {
        passed_over_some = passed_over_some || !held.chunk.empty();
        held = {};
    }

    /// The reader has the messages, so they go even if the manager has been ended meanwhile.
    void remove(Held delivered) {
        if (delivered.chunk.empty()) return;
        Transaction tx{manager, Manager::Need::any_state};
        for (const Batch& batch : delivered.chunk.batches) tx.store().remove(batch);
        tx.commit();
    }

    /// Delivers what is held, and what follows it at once in this pass. Returns false if `deliver` did.
    bool deliver_run(const std::function<bool(const Chunk&)>& deliver) {
        Held delivered;
        Background background;
        std::exception_ptr failure_ahead;
        const auto settle_and_look_ahead = [&] {
            remove(std::exchange(delivered, {}));
            try {
                if (!scan.done()) look();
            } catch (...) {
                failure_ahead = std::current_exception();  // What is being delivered must still be settled.
            }
        };
        do {
            Held current = std::exchange(held, {});
            if (options.reads_ahead && (!delivered.chunk.empty() || !scan.done()))
                background.start(settle_and_look_ahead);
            bool taken = false;
            background.beside([&] { taken = deliver(current.chunk); });
            if (!taken) return false;
            delivered = std::move(current);
        } while (!held.chunk.empty() && !cancelled());
        remove(std::move(delivered));
        if (failure_ahead) std::rethrow_exception(failure_ahead);
        return true;
    }

    [[nodiscard]] bool cancelled() const { return options.cancelled && options.cancelled(); }

    Manager& manager;
    std::string name;
    std::string queue;
    GetOptions options;
    Scan scan;
    Arrivals arrivals{manager};
    /// Whether the pass has left behind messages that may be free by the next one.
    bool passed_over_some = false;
    bool looked = false;
    Held held;
};

Getter::Getter(Manager& manager, std::string_view queue, GetOptions options) {
    receive_pending(manager);
    Transaction tx{manager};
    std::string local = resolve_for_input(tx, queue).name;
    require_rights(tx, {RequiredAuthority::on_queue(queue, Authority::get)});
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
    get.arrivals.begin(get.options.wait, get.options.poll);
    while (get.held.chunk.empty() && !get.scan.exhausted() &&
           (!get.scan.done() || !get.looked || get.arrivals.wait(get.options.cancelled)))
        get.look();
    return get.held.chunk;
}

void Getter::settle() {
    state_->remove(std::exchange(state_->held, {}));
}

void Getter::drain(const std::function<bool(const Chunk&)>& deliver) {
    while (!state_->cancelled() && !claim().empty() && state_->deliver_run(deliver)) continue;
    state_->release();
}

void Getter::settle_by(const std::function<void(Transaction&, const Batch&)>& dispose) {
    Transaction tx{state_->manager, Manager::Need::any_state};
    for (const Batch& batch : state_->held.chunk.batches) dispose(tx, batch);
    tx.commit();
    state_->release();
}

}  // namespace qm
