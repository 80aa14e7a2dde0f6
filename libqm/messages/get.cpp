#include "libqm/messages/get.h"

#include "libqm/base/background.h"
#include "libqm/base/clock.h"
#include "libqm/channels/arrivals.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/delivery.h"
#include "libqm/delivery/triggers.h"
#include "libqm/messages/backout.h"
#include "libqm/messages/group_pieces.h"
#include "libqm/messages/work_in_hand.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/batches.h"
#include "libqm/queues/group_scan.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

/// Leaves the chunk its first `count` messages, and returns the others.
Chunk split_after(Chunk& chunk, std::size_t count) {
    Chunk rest;
    for (Batch& batch : std::exchange(chunk.batches(), {})) {
        if (count > 0 && count < batch.size())
            chunk.batches().push_back(batch.split_off(std::exchange(count, 0)));
        const bool kept = count > 0;
        if (kept) count -= batch.size();
        (kept ? chunk : rest).batches().push_back(std::move(batch));
    }
    return rest;
}

}  // namespace

Message first_message(const Chunk& claimed) {
    const Batch& batch = claimed.batches().at(0);
    const storage::Slot slot = batch.slots().find(0);
    return {batch.id(slot), batch.descriptor, batch.body(slot)};
}

struct Getter::State {
    struct Held {
        Chunk chunk;
        std::optional<storage::Claim> claim;
    };

    State(Transaction& tx, std::string_view opened, const Object& local, GetOptions chosen)
        : manager(tx.manager()),
          name(opened),
          queue(local.name),
          queue_created(local.created),
          options(std::move(chosen)),
          scan(tx, free_lanes(tx, queue), options.selection, Scan::Purpose::consume),
          handle(manager, name, queue, HandleStatus::shared_input) {
        scan.hold_back_until([this](const Descriptor& descriptor) { return ready_at(descriptor); });
        // A range names places in the queue as it was when the pass began.
        if (options.selection.range) options.from_head = false;
        if (!options.whole_groups) return;
        groups.emplace(tx, free_lanes(tx, queue), options.selection,
                       [this](const Descriptor& descriptor) { return ready_at(descriptor); });
        // Each start at the head would read the whole queue in search of a group's missing message.
        options.from_head = false;
    }
    ~State() { release(); }

    Time ready_at(const Descriptor& descriptor) {
        const Time due = options.takes_delayed ? Time{} : descriptor.due;
        if (due > looked_at) next_due = std::min(due, next_due.value_or(due));
        return options.ready_at ? std::max(due, options.ready_at(descriptor)) : due;
    }

    /// Starts a pass at the head of the queue.
    void start_pass(Transaction& tx, const Object& local) {
        const bool is_another = local.name != queue || local.created != queue_created;
        queue = local.name;
        queue_created = local.created;
        if (is_another) {
            scan.forget_passed_over();
            handle = {manager, name, queue, HandleStatus::shared_input};
        }
        if (groups) return groups->restart(tx, free_lanes(tx, queue));
        if (options.selection.range && !is_another) return scan.extend(tx, free_lanes(tx, queue));
        const bool takes_new = is_another || waits() || options.selection.limit || options.is_trigger_monitor;
        takes_new ? scan.restart(tx, free_lanes(tx, queue)) : scan.rewind(tx);
    }

    /// One step of the pass. Claims what it finds.
    void look() {
        Transaction tx{manager};
        const bool is_first = std::exchange(looked_at, tx.now()) == Time{};
        const Object local = resolve_for_get(tx, name);
        if (is_first && is_triggered(local)) note_consumer(tx, local);
        if (triggers.is_active() && triggers.run(tx, local.name)) pass_is_due = true;
        if (std::exchange(pass_is_due, false)) start_pass(tx, local);
        const std::vector<BackedOut> abandoned = back_out_abandoned(tx, queue);
        Held found{groups ? groups->read(tx, options.at_once) : scan.read(tx, true, options.at_once)};
        if (!found.chunk.empty() && waits()) triggers.before_taking(tx, found.chunk.batches().front());
        if (!found.chunk.empty()) found.claim = tx.store().claim(found.chunk.batches());
        // A look that only leads to a wait needs no sync.
        commit(tx, found.chunk.empty() && abandoned.empty() && waits() ? Sync::later : Sync::now);
        held = std::move(found);
        if (options.on_dead_worker) std::ranges::for_each(abandoned, options.on_dead_worker);
    }

    /// Whether another pass would claim or change anything. It holds up no writer, so many getters can wait
    /// on a busy manager.
    bool is_worth_a_look() {
        Snapshot tx{manager, Sync::later};
        looked_at = tx.now();
        const Object local = resolve_for_get(tx, name);
        if (local.name != queue || local.created != queue_created || options.selection.range) return true;
        if (!options.made_queue && triggers.run(tx, queue)) return true;
        const std::uint64_t depth = tx.store().depth(queue);
        Scan trial = scan;
        bool found = false;
        for (trial.restart(tx, free_lanes(tx, queue)); !found && !trial.done();)
            trial.step(tx, 1, [&](const Batch& /*batch*/) { return !(found = true); });
        if (found || tx.store().depth(queue) != depth || has_abandoned(tx, queue)) return true;
        scan = std::move(trial);
        return false;
    }

    /// Returns false if there is to be no further pass.
    bool wait_for_change() {
        const auto until_due = [&] { return scan.next_look() - std::min(current_time(), scan.next_look()); };
        do {
            arrivals.only_for(triggers.awaited(queue));
            if (!arrivals.wait(options.cancelled, until_due())) return false;
        } while (!is_worth_a_look());
        return pass_is_due = true;
    }

    void release() {
        in_hand = {};
        // Something that a worker's command has left running may share the claim.
        if (held.claim && options.is_worker) held.claim->lock.unlock();
        held = {};
    }

    /// The reader has the messages, so they go even if the manager has been ended meanwhile.
    void remove(const Chunk& delivered) {
        if (delivered.empty()) return;
        Transaction tx{manager, Manager::Need::any_state};
        Delivery delivery{tx};
        for (const Batch& batch : delivered.batches()) delivery.remove_delivered(batch);
        // After a power cut, nobody would read this process's own queue.
        commit(tx, options.made_queue ? Sync::later : Sync::now);
        removed += delivered.size();
    }

    void commit(Transaction& tx, Sync sync) {
        if (sync == Sync::now) return Connection{manager}.commit(tx);
        tx.commit(sync);
        Connection{manager}.forward();
    }

    /// Delivers what is held, and what follows it at once in this pass. Returns false if `deliver` took none.
    bool deliver_run(const std::function<Delivered(const Chunk&)>& deliver) {
        Held delivered;
        Background background;
        std::exception_ptr failure_ahead;
        const auto settle_and_look_ahead = [&] {
            remove(std::exchange(delivered, {}).chunk);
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
            Delivered outcome;
            background.beside([&] { outcome = deliver(current.chunk); });
            if (outcome.count == 0) return false;
            options.at_once = outcome.at_once;
            options.reads_ahead = outcome.reads_ahead;
            const Chunk rest = split_after(current.chunk, outcome.count);
            if (!rest.empty() || !options.reads_ahead) scan.give_back(std::exchange(held, {}).chunk);
            scan.give_back(rest);
            delivered = std::move(current);
        } while (!held.chunk.empty() && !cancelled());
        remove(delivered.chunk);
        if (failure_ahead) std::rethrow_exception(failure_ahead);
        return true;
    }

    /// The same for whole groups. They stay claimed while `deliver` takes them piece by piece.
    bool deliver_groups(const std::function<Delivered(const Chunk&)>& deliver) {
        GroupPieces pieces{std::exchange(held.chunk, {})};
        while (!pieces.done() && (pieces.is_within_group() || !cancelled())) {
            const Delivered outcome = deliver(pieces.offer(options.at_once));
            if (outcome.count == 0) return false;
            options.at_once = outcome.at_once;
            remove(pieces.accept(outcome.count));
        }
        return true;
    }

    [[nodiscard]] bool pass_is_over() const { return groups ? groups->done() : scan.done(); }
    [[nodiscard]] bool has_reached_limit() const { return groups ? groups->exhausted() : scan.exhausted(); }
    [[nodiscard]] bool waits() const { return options.wait > Duration{0}; }
    [[nodiscard]] bool cancelled() const { return options.cancelled && options.cancelled(); }

    Manager& manager;
    std::string name;
    std::string queue;
    Time queue_created;
    GetOptions options;
    Scan scan;
    /// If it is set, `scan` only tells whether another pass is worth making.
    std::optional<GroupScan> groups;
    ListedHandle handle;
    Arrivals arrivals{manager};
    TriggerWatch triggers{options.is_trigger_monitor, waits()};
    /// Not set before the first look.
    Time looked_at;
    bool pass_is_due = false;
    std::optional<Time> next_due;
    std::uint64_t removed = 0;
    Held held;
    storage::Register::Entry in_hand;
};

Getter::Getter(Manager& manager, std::string_view queue, GetOptions options) {
    Snapshot tx = Connection{manager}.read(Sync::later);
    const Object local = resolve_for_input(tx, queue);
    if (!options.made_queue) require_rights(tx, {RequiredAuthority::on_queue(queue, Authority::get)});
    state_ = std::make_unique<State>(tx, queue, local, std::move(options));
}

Getter::~Getter() = default;

const std::string& Getter::queue() const {
    return state_->queue;
}

std::uint64_t Getter::depth() const {
    Snapshot tx{state_->manager, Manager::Need::any_state};
    return queue_depth(tx, state_->queue);
}

std::uint64_t Getter::removed() const {
    return state_->removed;
}

std::optional<Time> Getter::next_due() const {
    return state_->next_due;
}

const Chunk& Getter::claim() {
    State& get = *state_;
    get.release();
    get.arrivals.begin(get.options.wait);
    const bool is_first = get.looked_at == Time{};
    get.pass_is_due = get.options.from_head && !is_first;
    for (bool must_look = is_first || get.pass_is_due;
         get.held.chunk.empty() && !get.has_reached_limit() &&
         (std::exchange(must_look, false) || !get.pass_is_over() || get.wait_for_change());)
        get.look();
    if (get.options.is_worker && !get.held.chunk.empty())
        note_in_hand(get.manager, get.in_hand, get.held.chunk.batches().front(), get.options.whole_groups);
    return get.held.chunk;
}

int Getter::claim_descriptor() const {
    return state_->held.claim.value().lock.descriptor();
}

void Getter::settle() {
    state_->remove(state_->held.chunk);
    state_->release();
}

BackedOut Getter::back_out(const std::string& detail, const Backoff& delay) {
    if (state_->held.chunk.empty())
        throw Error{Exit::usage, "no message is claimed, so none can be backed out"};
    std::optional<BackedOut> first;
    settle_by([&](Transaction& tx, const Batches& claimed) {
        for (const Batch& batch : claimed) {
            BackedOut outcome = qm::back_out(tx, batch, {consumer_failed, detail}, delay);
            if (!first) first = std::move(outcome);
        }
    });
    return std::move(first).value();
}

void Getter::settle_by(const std::function<void(Transaction&, const Batches&)>& dispose) {
    Transaction tx{state_->manager, Manager::Need::any_state};
    dispose(tx, state_->held.chunk.batches());
    tx.commit();
    state_->release();
    Connection{state_->manager}.forward();
}

void Getter::drain(const std::function<Delivered(const Chunk&)>& deliver) {
    const auto deliver_held = state_->groups ? &State::deliver_groups : &State::deliver_run;
    while (!state_->cancelled() && !claim().empty() && std::invoke(deliver_held, *state_, deliver)) continue;
    state_->release();
}

}  // namespace qm
