#include "libqm/messages/unit_of_work.h"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "libqm/channels/connection.h"
#include "libqm/delivery/dead_lettering.h"
#include "libqm/messages/backout.h"
#include "libqm/messages/put_context.h"
#include "libqm/messages/work_in_hand.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/queues/batches.h"
#include "libqm/queues/limits.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

constexpr Reason syncpoint_limit_reached{2024};
/// Each claim takes a file descriptor, so this many are joined into one.
constexpr std::size_t max_claims = 16;

struct PendingPut {
    Address address;
    Batch message;
    bool dead_letter_if_refused = false;
    /// Set if the user lacks the right to it.
    std::optional<Error> forbidden;
};

/// Throws the refusal.
void store_put(Delivery& delivery, const PendingPut& put) {
    DeliveryRules rules{put.address};
    if (put.forbidden) rules.offer = [&](const Batch& /*message*/) { return Outcome{0, 1, put.forbidden}; };
    rules.waits = [&](const Error& /*cause*/) { return !put.dead_letter_if_refused; };
    Batch message = put.message;
    if (const auto stuck = deliver_or_dead_letter(delivery, message, rules)) throw Error{stuck->cause};
}

}  // namespace

struct UnitOfWork::State {
    State(Manager& opened, std::string name) : manager(opened), application(std::move(name)) {}

    void require_room(Transaction& tx, std::size_t more) const {
        const Object limits = manager_object(tx);
        if (std::cmp_less_equal(got.size() + puts.size() + more, limits.number("MAXUMSGS"))) return;
        throw Error{
            syncpoint_limit_reached,
            fmt::format("a unit of work on {} may have {} messages", manager.name(),
                        limits.number("MAXUMSGS")),
            "Commit more often, or allow more: " +
                alter_line(manager.name(), limits,
                           fmt::format("MAXUMSGS({})",
                                       std::min<std::int64_t>(limits.number("MAXUMSGS") * 10, 999'999'999)))};
    }

    void claim(Transaction& tx, const std::vector<Batch>& batches) {
        if (claims.size() < max_claims) return claims.push_back(tx.store().claim(batches));
        std::vector<Batch> all{got.begin(), got.end()};
        all.insert(all.end(), batches.begin(), batches.end());
        storage::Claim joined = tx.store().claim(all);
        claims.clear();
        claims.push_back(std::move(joined));
    }

    void hold(const Batch& message) {
        got.push_back(message);
        --gained[message.lane().queue];
        auto note = note_in_hand(manager, message);
        if (note && notes) return notes->absorb(std::move(*note));
        if (note) notes = std::move(note);
    }

    void clear() {
        notes.reset();  // Before the claims: see `note_in_hand`.
        claims.clear();
        got.clear();
        puts.clear();
        gained.clear();
    }

    Manager& manager;
    std::string application;
    /// A message each. A deque, so that their descriptors stay where they are.
    std::deque<Batch> got;
    std::vector<PendingPut> puts;
    /// How much deeper the commit would leave each queue.
    std::map<std::string, std::int64_t> gained;
    std::vector<storage::Claim> claims;
    std::optional<storage::Register::Entry> notes;
};

UnitOfWork::UnitOfWork(Manager& manager, std::string application)
    : state_(std::make_unique<State>(manager, std::move(application))) {}

UnitOfWork::~UnitOfWork() {
    try {
        back_out("its unit of work was abandoned");
    } catch (const std::exception&) {
        return;  // The messages are free again all the same.
    }
}

std::optional<Message> UnitOfWork::get(std::string_view queue, GetOptions options) {
    options.at_once = 1;
    Getter getter{state_->manager, queue, std::move(options)};
    const Chunk& claimed = getter.claim();
    if (claimed.empty()) return std::nullopt;
    take(claimed);
    const Batch& message = state_->got.back();
    const storage::Slot slot = message.slots().find(0);
    return Message{message.id(slot), message.descriptor, message.body(slot)};
}

void UnitOfWork::take(const Chunk& claimed) {
    State& unit = *state_;
    if (claimed.empty()) return;
    Transaction tx{unit.manager, Manager::Need::any_state};
    unit.require_room(tx, claimed.size());
    unit.claim(tx, claimed.batches());
    tx.commit(Sync::later);
    for (Batch batch : claimed.batches())
        while (!batch.empty()) unit.hold(batch.split_off(1));
}

MessageId UnitOfWork::put(const Address& address, std::string_view body, const Descriptor& descriptor,
                          const UnitPutOptions& options) {
    State& unit = *state_;
    check_descriptor(descriptor);
    check_report_options(descriptor);
    if (body.size() > longest_body)
        throw Error{Reason::msg_too_big_for_q_mgr, fmt::format("a message may have {} bytes", longest_body),
                    "Split it."};
    Snapshot tx{unit.manager, Sync::later};
    unit.require_room(tx, 1);
    const MessageId id = options.id.empty() ? tx.new_ids(1) : options.id;
    storage::Packer packer;
    packer.describe(descriptor, id);
    packer.adopt(std::string{body});
    PendingPut put{address, packer.take().front(), options.dead_letter_if_refused};
    const std::string user = current_user_name(tx.identity());
    PutContext{tx, user, unit.application}.complete(put.message.descriptor);
    try {
        require_rights(tx, {authority_to_put(tx, address)});
    } catch (const Error& refusal) {
        put.forbidden = refusal;
    }

    DryRun dry_run{.gained = unit.gained};
    Delivery delivery{tx};
    delivery.store_nothing(dry_run);
    store_put(delivery, put);
    unit.gained = std::move(dry_run.gained);
    unit.puts.push_back(std::move(put));
    return id;
}

std::vector<std::string> UnitOfWork::commit() {
    State& unit = *state_;
    if (size() > 0) {
        // What has only been got may go even if the manager has been ended meanwhile.
        Transaction tx{unit.manager, unit.puts.empty() ? Manager::Need::any_state : unit.manager.need()};
        Delivery delivery{tx};
        for (const Batch& message : unit.got) delivery.remove_delivered(message);
        for (const PendingPut& put : unit.puts) store_put(delivery, put);
        Connection{unit.manager}.commit(tx);
        unit.clear();
    }
    return unit.manager.take_warnings();
}

std::vector<BackedOut> UnitOfWork::back_out(const std::string& detail, const Backoff& delay) {
    State& unit = *state_;
    std::vector<BackedOut> outcomes;
    if (!unit.got.empty()) {
        Transaction tx{unit.manager, Manager::Need::any_state};
        for (const Batch& message : unit.got)
            outcomes.push_back(qm::back_out(tx, message, {consumer_failed, detail}, delay));
        tx.commit();
    }
    unit.clear();
    Connection{unit.manager}.forward();
    return outcomes;
}

std::size_t UnitOfWork::size() const {
    return state_->got.size() + state_->puts.size();
}

}  // namespace qm
