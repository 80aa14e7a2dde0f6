#include "libqm/messages/put.h"

#include <fmt/format.h>

#include <atomic>
#include <set>

#include "libqm/base/background.h"
#include "libqm/base/report_options.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/delivery/delivery.h"
#include "libqm/delivery/publisher.h"
#include "libqm/manager/user.h"
#include "libqm/messages/put_context.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/dedupe.h"
#include "libqm/queues/group_scan.h"
#include "libqm/queues/limits.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/check.h"
#include "storage/model/joiner.h"
#include "storage/model/packer.h"

namespace qm {

struct Putter::State {
    enum class Then { more, forwarded };

    State(Manager& opened, Address target, PutOptions chosen)
        : manager(opened), address(std::move(target)), options(std::move(chosen)) {}

    void before_add(std::string_view body) {
        if (body.size() > size_limit) refuse(body.size());
        if (dedupe) dedupe->note(body);
        ++added;
        if (!options.group_id.empty()) grow_group(body.size());
        // Ids run on within a batch, so each further message with the user's id starts a batch of its own.
        // So does each in a group, which has its own number.
        const bool repeats_id = !given_id.empty() && std::exchange(id_used, true);
        if (repeats_id || !options.group_id.empty()) packer.repeat_id(given_id);
    }
    /// A larger group could never be got whole.
    void grow_group(std::size_t length) {
        if (added <= GroupScan::max_messages && (group_bytes += length) <= GroupScan::max_bytes) return;
        throw Error{Exit::refused,
                    fmt::format("a group holds at most {} messages and {} bytes", GroupScan::max_messages,
                                GroupScan::max_bytes),
                    "Put them as several groups."};
    }
    void after_add() {
        if (packer.weight() < options.commit_weight) return;
        take_gathered();
        const auto store = [this] { options.atomic ? stage() : commit(); };
        overlapping ? background.start(store) : store();
    }
    void take_gathered() {
        background.wait();
        unsent = packer.take();
    }
    void flush() {
        if (options.atomic) return background.wait();
        take_gathered();
        commit(Then::forwarded);
        forward();
    }

    void forward() {
        if (options.before_forwarding) options.before_forwarding();
        Connection{manager}.forward();
    }

    [[noreturn]] void refuse(std::size_t length) {
        flush();
        Snapshot tx{manager};
        Delivery delivery{tx};
        if (auto closed = delivery.never_takes(address, 0)) throw Error{*closed};
        throw delivery.too_long(address, length);
    }

    /// Gives new messages their ids, and what their descriptors leave to the manager.
    void complete(Transaction& tx, PutContext& context, Batch& batch) {
        if (batch.id(0).empty()) batch.number_from(tx.new_ids(batch.slots().span()));
        Descriptor& made = batch.descriptor;
        made.publication.retain = options.retain;
        made.publication.needs_receiver = options.needs_receiver || options.are_moved;
        if (options.lifetime && made.expires == Time{}) made.expires = tx.now() + *options.lifetime;
        if (made.due == Time{}) made.due = options.delay ? tx.now() + *options.delay : options.due;
        context.complete(made);
    }

    [[nodiscard]] PutContext context_in(Transaction& tx) const {
        PutContext context{tx, user, options.application};
        if (options.replies_to) context.allow_reports_to(*options.replies_to);
        return context;
    }

    /// A group's put is atomic, so by now all of it has been added, and none stored.
    void place_in_group(Descriptor& member) const {
        const bool is_last = uncommitted + 1 == added;
        member.group_id = options.group_id;
        member.sequence_number = static_cast<std::int32_t>(uncommitted + 1);
        member.segment_offset = 0;
        member.message_flags = Descriptor::in_group_flag | (is_last ? Descriptor::last_in_group_flag : 0);
    }

    /// Returns the refusal, if there is one.
    std::optional<Error> deliver(Delivery& delivery, Batch&& batch) {
        const MessageId first = batch.id(batch.slots().find(0));
        if (!options.group_id.empty()) place_in_group(batch.descriptor);
        Outcome outcome = delivery.put(address, std::move(batch));
        uncommitted += outcome.accepted;
        if (options.on_stored) uncommitted_ids.emplace_back(first, outcome.accepted);
        return std::move(outcome.refusal);
    }

    /// For a topic with several subscribers. Unless the put is atomic, it may leave some for the next
    /// transaction.
    std::optional<Error> publish_gathered(Transaction& tx, Delivery& delivery, storage::Joiner joiner) {
        PutContext context = context_in(tx);
        while (!unsent.empty() && (options.atomic || !delivery.has_done_enough())) {
            for (; !unsent.empty(); unsent.pop()) {
                Batch batch = unsent.front();
                complete(tx, context, batch);
                if (!joiner.add(batch, may_join(batch))) break;
            }
            if (auto refusal = deliver(delivery, joiner.take())) {
                unsent = {};
                return refusal;
            }
        }
        return std::nullopt;
    }

    /// Each message of a group gets its own number.
    [[nodiscard]] bool may_join(const Batch& batch) const {
        return options.group_id.empty() && may_be_joined(batch.descriptor);
    }

    void deliver_staged(Transaction& tx, Delivery& delivery) {
        const auto deliver_all = [&](Batch&& batch) {
            if (auto refusal = deliver(delivery, std::move(batch))) throw Error{*refusal};
        };
        const std::size_t most = delivery.most_to_join(address);
        storage::Joiner joiner{most};
        for (storage::Cursor cursor{staging->lane}; auto batch = tx.store().next(cursor);) {
            if (most == 0) {
                deliver_all(std::move(*batch));
                continue;
            }
            if (batch->size() == 1 && batch->longest() <= storage::Block::usual_bytes)
                tx.store().load(*batch);
            while (!joiner.add(*batch, may_join(*batch))) deliver_all(joiner.take());
        }
        if (!joiner.empty()) deliver_all(joiner.take());
    }

    std::optional<Error> deliver_gathered(Transaction& tx, Delivery& delivery) {
        if (const std::size_t most = delivery.most_to_join(address); most > 0)
            return publish_gathered(tx, delivery, storage::Joiner{most});
        PutContext context = context_in(tx);
        const bool may_retry = !options.atomic && delivery.route(address).onward;
        for (; !unsent.empty(); unsent.pop()) {
            Batch batch = unsent.front();
            complete(tx, context, batch);
            const std::uint64_t before = uncommitted;
            auto refusal = deliver(delivery, std::move(batch));
            if (!refusal) continue;
            if (may_retry && refusal->reason() == Reason::q_full) {
                unsent.drop_first(uncommitted - before);
            } else {
                unsent = {};
            }
            return refusal;
        }
        unsent = {};
        return std::nullopt;
    }

    /// Where the channels run next, they share the commit's sync, unless ids are to be shown before that.
    void confirm(Transaction& tx, Delivery& delivery, Then then) {
        const bool shares_sync =
            then == Then::forwarded && !options.on_stored && delivery.route(address).onward;
        shares_sync ? Connection{manager}.commit(tx) : tx.commit();
        publications.add(delivery.publications());
        // `publications` tells of those.
        if (delivery.publications().dead_lettered > 0) manager.outgoing().dead_lettered.clear();
        stored += std::exchange(uncommitted, 0);
        for (const auto& [first, count] : std::exchange(uncommitted_ids, {}))
            for (std::size_t index = 0; index < count; ++index) options.on_stored(first + index);
    }

    /// A full transmission queue is given the chance to drain, for as long as that makes room.
    void commit(Then then = Then::more) {
        for (bool retrying = false; !unsent.empty();) {
            Transaction tx{manager};
            tx.store().clear_dead_staging();
            Delivery delivery{tx};
            delivery.belong_to(handle);
            const auto refusal = deliver_gathered(tx, delivery);
            const bool stuck = retrying && uncommitted == 0;
            // With nothing stored, the commit only discards what has expired.
            const bool stored_none = refusal && uncommitted == 0;
            stored_none ? tx.commit(Sync::later) : confirm(tx, delivery, refusal ? Then::more : then);
            if (!refusal) continue;
            if (unsent.empty() || stuck || (options.cancelled && options.cancelled())) {
                forward();
                throw Error{*refusal};
            }
            Connection{manager}.make_room();
            retrying = true;
        }
    }

    /// Stores what has gathered out of sight, so that an atomic put of any size needs little memory.
    void stage() {
        Transaction tx{manager};
        if (!staging) staging = tx.store().stage();
        PutContext context = context_in(tx);
        for (storage::Packed packed = std::exchange(unsent, {}); !packed.empty(); packed.pop()) {
            Batch batch = packed.front();
            complete(tx, context, batch);
            tx.store().append(staging->lane, batch, storage::Order::arrival);
        }
        if (auto hopeless = Delivery{tx}.never_takes(address, tx.store().state(staging->lane).depth))
            throw Error{*hopeless};
        tx.commit(Sync::later);
    }

    void commit_all_or_none() {
        if (added == 0) return;
        take_gathered();
        Transaction tx{manager};
        tx.store().clear_dead_staging();
        Delivery delivery{tx};
        delivery.belong_to(handle);
        duplicate = dedupe && !dedupe->record(tx);
        // The first run's messages may still be waiting, so a rerun forwards and confirms them.
        if (duplicate && delivery.route(address).onward)
            for (const Lane& lane : free_lanes(tx, delivery.route(address).queue().name))
                tx.note_outgoing(lane);
        if (staging) {
            if (!duplicate) deliver_staged(tx, delivery);
            tx.store().erase(staging->lane);
        }
        if (auto refusal = duplicate ? std::nullopt : deliver_gathered(tx, delivery)) throw Error{*refusal};
        confirm(tx, delivery, Then::forwarded);
        staging.reset();
    }

    Manager& manager;
    Address address;
    PutOptions options;
    OpenHandle handle;
    std::string user;
    std::string dynamic_queue;
    ListedHandle listed;
    std::optional<Error> barrier;
    std::size_t size_limit = 0;
    std::optional<Dedupe> dedupe;
    std::optional<storage::Staging> staging;
    storage::Packer packer;
    MessageId given_id;
    bool id_used = false;
    std::uint64_t added = 0;
    std::size_t group_bytes = 0;
    /// What is being stored, or a full transmission queue has refused.
    storage::Packed unsent;
    std::uint64_t uncommitted = 0;
    std::vector<std::pair<MessageId, std::size_t>> uncommitted_ids;
    std::atomic<std::uint64_t> stored = 0;
    PublishTally publications;
    bool duplicate = false;
    bool overlapping = false;
    /// While it stores, the caller's thread touches only what gathers messages.
    Background background;
};

Putter::Putter(Manager& manager, Address address, PutOptions options)
    : state_(std::make_unique<State>(manager, std::move(address), std::move(options))) {
    State& put = *state_;
    if (!put.options.dedupe_key.empty()) {
        put.dedupe.emplace(put.address, put.options.dedupe_key);
        put.options.atomic = true;
    }
    if (!put.options.group_id.empty()) {
        if (put.dedupe) put.dedupe->note(to_hex(put.options.group_id));
        put.options.atomic = true;
    }
    Snapshot tx{manager, Sync::later};
    Delivery delivery{tx};
    const Route& route = delivery.route(put.address);
    if (route.failure) throw Error{*route.failure};
    require_rights(tx, {authority_to_put(tx, put.address)});
    if ((put.options.retain || put.options.needs_receiver) && !route.publishes() && !route.onward)
        throw Error{Exit::usage, fmt::format("{} is a queue, and has no subscribers", put.address.queue),
                    "Only a publication can be retained, or require a receiver: name a topic."};
    put.size_limit = delivery.length_limit(put.address);
    const bool is_model = route.queue().type == ObjectType::model_queue;
    // A rerun with a dedupe key succeeds without storing anything.
    if (!is_model && !put.dedupe) put.barrier = delivery.never_takes(put.address, 1);
    tx.commit();
    if (is_model) {
        Transaction creation{manager};
        put.address.queue = put.dynamic_queue =
            create_dynamic_queue(creation, route.queue(), put.options.dynamic_queue);
        creation.commit();
    }
    if (!route.publishes())
        put.listed = {manager, put.address.queue,
                      put.dynamic_queue.empty() ? route.queue().name : put.dynamic_queue,
                      HandleStatus::output};
    put.user = current_user_name(tx.identity());
}

Putter::~Putter() {
    if (!state_->staging) return;
    state_->staging.reset();
    try {
        Transaction tx{state_->manager, Manager::Need::any_state};
        tx.store().clear_dead_staging();
        tx.commit();
    } catch (const std::exception&) {
        return;  // The next put clears it.
    }
}

void Putter::check_destination() const {
    if (state_->barrier) throw Error{*state_->barrier};
}

void Putter::describe(const Descriptor& given, const MessageId& id) {
    std::optional<Descriptor> request;
    if (const auto& replies_to = state_->options.replies_to) {
        request = given;
        request->message_type = request_message_type;
        request->reply_to = *replies_to;
    }
    const Descriptor& descriptor = request ? *request : given;
    try {
        check_descriptor(descriptor);
        check_report_options(descriptor);
    } catch (const Error&) {
        flush();
        throw;
    }
    if (state_->dedupe) state_->dedupe->note(descriptor, id);
    state_->given_id = id;
    state_->id_used = false;
    state_->packer.describe(descriptor, id);
}

void Putter::add(std::string_view body) {
    state_->before_add(body);
    state_->packer.add(body);
    state_->after_add();
}

void Putter::adopt(std::string body) {
    state_->before_add(body);
    state_->packer.adopt(std::move(body));
    state_->after_add();
}

void Putter::overlap(const std::function<void()>& gather) {
    state_->overlapping = true;
    try {
        state_->background.beside(gather);
    } catch (const std::exception&) {
        state_->forward();
        throw;
    }
    state_->overlapping = false;
}

void Putter::flush() {
    state_->flush();
}

std::vector<std::string> Putter::finish() {
    if (state_->options.atomic) state_->commit_all_or_none();
    state_->options.atomic ? state_->forward() : state_->flush();
    return state_->manager.take_warnings();
}

const std::string& Putter::dynamic_queue() const {
    return state_->dynamic_queue;
}

std::uint64_t Putter::stored() const {
    return state_->stored;
}

const PublishTally& Putter::publications() const {
    return state_->publications;
}

bool Putter::was_duplicate() const {
    return state_->duplicate;
}

std::size_t Putter::size_limit() const {
    return state_->size_limit;
}

void Putter::refuse_oversized(std::size_t length) {
    state_->refuse(length);
}

}  // namespace qm
