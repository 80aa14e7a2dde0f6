#include "libqm/messages/unit.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/channels/connection.h"
#include "libqm/delivery/dead_lettering.h"
#include "libqm/messages/work_in_hand.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/queues/scan.h"
#include "storage/model/packer.h"
#include "storage/store.h"

namespace qm {
namespace {

constexpr Reason syncpoint_limit_reached{2024};

/// Whether the two can be stored as one batch.
bool follows_on(const Unit::Put& last, const Unit::Put& next) {
    return next.id == last.id + 1 && next.handle == last.handle && next.address == last.address &&
           !next.dead_letter_if_refused && !last.dead_letter_if_refused && next.descriptor == last.descriptor;
}

bool ends_at(const Route& route, std::string_view local_queue) {
    return !route.failure && !route.publishes() && !route.workload && !route.onward &&
           route.queue().name == local_queue;
}

/// Each of the puts follows on from the one before. `landing` is what their trial found, if they have had
/// one. Throws the refusal.
void store_run(Delivery& delivery, std::span<const Unit::Put> run, const Unit::Landing& landing = {}) {
    const Unit::Put& first = run.front();
    DeliveryRules rules{.destination = first.address, .was_temporary = landing.is_temporary};
    Descriptor descriptor = first.descriptor;
    // An alias may have been changed or deleted since.
    if (!landing.queue.empty() && !ends_at(delivery.route(first.address), landing.queue)) {
        rules.destination = {landing.queue, delivery.tx().manager_name()};
        landing.complete(descriptor);
    }
    if (first.forbidden)
        rules.offer = [&](const Batch& /*message*/) { return Outcome{0, 1, first.forbidden}; };
    rules.waits = [&](const Error& cause) {
        // One requester that has given up must not undo all that its server has done.
        const bool is_late = landing.is_temporary && cause.reason() == Reason::unknown_object_name;
        return !first.dead_letter_if_refused && !is_late;
    };
    storage::Packer packer;
    packer.describe(descriptor, first.id);
    for (const Unit::Put& put : run) packer.add(put.body);
    for (storage::Packed packed = packer.take(); !packed.empty(); packed.pop()) {
        Batch batch = packed.front();
        if (const auto stuck = deliver_or_dead_letter(delivery, batch, rules)) throw Error{stuck->cause};
    }
}

void store_and_take(Delivery& delivery, const Unit::Put& put, const Unit::Landing& landing) {
    Transaction& tx = delivery.tx();
    const Lane lane{landing.queue};
    const std::int64_t horizon = tx.store().state(lane).horizon;
    store_run(delivery, {&put, 1}, landing);
    // An older message may have the same id.
    std::optional<Batch> stored;
    for (Scan scan{tx, {lane}, {.ids = std::vector{put.id}}, Scan::Purpose::browse}; !stored && !scan.done();)
        scan.step(tx, 1, [&](Batch& message) {
            if (storage::arrival_of(message.position(message.slots().find(0))) >= horizon)
                stored = std::move(message);
            return false;
        });
    if (stored) delivery.remove_delivered(*stored);
}

}  // namespace

void Unit::Landing::complete(Descriptor& descriptor) const {
    descriptor.priority = priority;
    descriptor.persistence = persistence;
    descriptor.expires = expires;
}

Unit::~Unit() {
    try {
        back_out("its unit of work was abandoned");
    } catch (const std::exception&) {
        return;  // The messages are free again all the same.
    }
}

void Unit::require_room(Transaction& tx, std::size_t more) const {
    const Object limits = manager_object(tx);
    const auto room = static_cast<std::size_t>(limits.number("MAXUMSGS"));
    if (size() + more <= room) return;
    throw Error{syncpoint_limit_reached,
                fmt::format("a unit of work on {} may have {} messages", manager_.name(), room),
                "Commit more often, or allow more: " +
                    alter_line(manager_.name(), limits,
                               fmt::format("MAXUMSGS({})", std::min<std::size_t>(room * 10, 999'999'999)))};
}

void Unit::take(Transaction& tx, std::span<const Batch> batches) {
    std::vector<Batch> messages;
    for (Batch batch : batches)
        while (!batch.empty()) messages.push_back(batch.split_off(1));
    require_room(tx, messages.size());

    tx.store().widen(claim_, batches);
    for (Batch& message : messages) {
        --gained_[message.lane().queue];
        note_in_hand(manager_, notes_, message, false, at_threshold_);
        got_.push_back(std::move(message));
    }
}

void Unit::put(Delivery& trial, const Put& put) {
    require_room(trial.tx(), 1);
    DryRun dry_run{.gained = gained_};
    trial.store_nothing(dry_run);
    store_run(trial, {&put, 1});
    gained_ = std::move(dry_run.gained);
    puts_.push_back(put);
    Landing& landing = landings_.emplace_back();
    const Route& route = trial.route(put.address);
    const auto own = std::ranges::find(dry_run.landings, false, &DryRun::Landing::is_copy);
    if (own == dry_run.landings.end() || !ends_at(route, own->lane.queue) || own->transmits) return;
    const Descriptor& stored = own->batch.descriptor;
    landing = {own->lane.queue, stored.priority, stored.persistence, stored.expires,
               route.queue().is("DEFTYPE", "TEMPDYN")};
    free_puts_[landing.queue].insert(puts_.size() - 1);
}

std::optional<Unit::OwnPut> Unit::find_put(const std::string& queue, storage::Order order, std::int32_t above,
                                           const std::function<bool(Batch&)>& passes) const {
    std::optional<OwnPut> best;
    if (!has_put_to(queue)) return best;
    for (const std::size_t number : free_puts_.at(queue)) {
        const Landing& landing = landings_[number];
        if (best && order == storage::Order::arrival) break;
        if (landing.priority <= (best ? best->message.descriptor.priority : above)) continue;
        storage::Packer packer;
        packer.describe(puts_[number].descriptor, puts_[number].id);
        packer.add(puts_[number].body);
        Batch message = packer.take().front();
        landing.complete(message.descriptor);
        if (passes(message)) best = {number, std::move(message)};
    }
    return best;
}

void Unit::take_put(const OwnPut& put) {
    Landing& landing = landings_.at(put.number);
    landing.is_taken = true;
    free_puts_[landing.queue].erase(put.number);
    --gained_[landing.queue];
}

void Unit::store_puts(Transaction& tx) const {
    std::map<OpenHandle*, Delivery> deliveries;
    for (std::size_t first = 0, end = 1; first < puts_.size(); first = end++) {
        const Put& put = puts_[first];
        const auto [entry, is_new] = deliveries.try_emplace(put.handle.get(), tx);
        if (is_new && put.handle) entry->second.belong_to(*put.handle);
        if (landings_[first].is_taken) {
            store_and_take(entry->second, put, landings_[first]);
            continue;
        }
        while (end < puts_.size() && !landings_[end].is_taken &&
               landings_[end].queue == landings_[first].queue && follows_on(puts_[end - 1], puts_[end]))
            ++end;
        store_run(entry->second, std::span{puts_}.subspan(first, end - first), landings_[first]);
    }
}

void Unit::commit(Sync sync) {
    if (size() == 0) return;
    // What has only been got may go even if the manager has been ended meanwhile.
    Transaction tx{manager_, puts_.empty() ? Manager::Need::any_state : manager_.need()};
    Delivery delivery{tx};
    for (const Batch& message : got_) delivery.remove_delivered(message);
    store_puts(tx);
    // Even if the sync fails, the unit must not be committed again.
    tx.commit(Sync::later);
    const std::int64_t number = manager_.store().put_off();
    clear();
    Connection{manager_}.forward();
    if (sync == Sync::now) manager_.store().sync(number);
}

std::vector<BackedOut> Unit::back_out(const std::string& detail, const Backoff& delay) {
    std::vector<BackedOut> outcomes;
    if (!got_.empty()) {
        Transaction tx{manager_, Manager::Need::any_state};
        for (const Batch& message : got_)
            outcomes.push_back(qm::back_out(tx, message, {consumer_failed, detail}, delay, at_threshold_));
        tx.commit();
    }
    clear();
    Connection{manager_}.forward();
    return outcomes;
}

void Unit::clear() {
    notes_ = {};  // Before the claim: see `note_in_hand`.
    claim_ = {};
    got_.clear();
    puts_.clear();
    landings_.clear();
    free_puts_.clear();
    gained_.clear();
}

}  // namespace qm
