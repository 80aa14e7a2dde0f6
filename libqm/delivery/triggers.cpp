#include "libqm/delivery/triggers.h"

#include <algorithm>

#include "libqm/base/mqi_constants.h"
#include "libqm/delivery/delivery.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/handles.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

/// Keeps a program that fails at once from being started without pause.
constexpr Duration least_trigger_interval = std::chrono::seconds{1};
constexpr std::uint64_t max_triggers_at_once = 1000;

/// What was last done for a queue.
struct TriggerState {
    static constexpr std::string_view record_kind = "trigger";

    /// The last trigger message, and how the queue stood then.
    MessageId id;
    Time time;
    Time queue_altered;
    std::int64_t removed = 0;
    /// Whether a consumer has opened the queue since.
    bool opened = false;

    /// For EVERY: the messages before `horizon` that were due at `counted` have been counted, and `owed` of
    /// them have no trigger message yet. The next of the others is due at `next_due`.
    std::int64_t horizon = 0;
    Time counted;
    std::uint64_t owed = 0;
    std::optional<Time> next_due;

    bool operator==(const TriggerState&) const = default;

    static void fields(auto& field) {
        field(1, &TriggerState::id);
        field(2, &TriggerState::time);
        field(3, &TriggerState::queue_altered);
        field(4, &TriggerState::removed);
        field(5, &TriggerState::opened);
        field(6, &TriggerState::horizon);
        field(7, &TriggerState::counted);
        field(8, &TriggerState::owed);
        field(9, &TriggerState::next_due);
    }
};

struct Occasion {
    bool monitor_is_new = false;
    bool retries = true;
};

/// The rules, for one queue in one transaction.
class Trigger {
public:
    Trigger(Transaction& tx, const Object& queue, const OpenHandles& handles, Occasion occasion)
        : tx_(tx),
          queue_(queue),
          occasion_(occasion),
          has_consumer_(handles.inputs(queue.name) > 0),
          lane_(tx.store().state({queue.name})),
          state_(tx.find<TriggerState>(queue.name).value_or(TriggerState{})) {}

    /// Returns whether it changed anything.
    bool apply() {
        const auto process = find_object(tx_, ObjectClass::process, queue_.text("PROCESS"));
        if (!process || queue_.is("GET", "DISABLED")) return false;
        const TriggerState before = state_;
        if (queue_.is("TRIGTYPE", "EVERY")) {
            count_arrivals();
            state_.owed -= put(*process, std::min(state_.owed, max_triggers_at_once));
        } else if (queue_.is("TRIGTYPE", "FIRST")) {
            if (!has_consumer_ && first_is_due()) put(*process, 1);
        } else if (!has_consumer_ && depth_is_reached() && put(*process, 1) > 0) {
            Object switched_off = queue_;
            switched_off.set("TRIGGER", "NO");
            store_object(tx_, switched_off);
        }
        if (state_ == before) return false;
        tx_.save(queue_.name, state_);
        return true;
    }

private:
    /// Calls `visit` with each batch from `floor` on that counts for triggering, until it returns false.
    void for_each_waiting(std::int64_t floor, const auto& visit) {
        const std::int64_t least_priority = queue_.number("TRIGMPRI");
        for (storage::Cursor cursor{.lane = lane_.lane, .floor = floor};
             const auto batch = tx_.store().next(cursor);)
            if (batch->descriptor.priority >= least_priority && !batch->descriptor.expired(tx_.now()) &&
                !visit(*batch))
                return;
    }

    [[nodiscard]] std::int64_t removed() const {
        return lane_.appended - static_cast<std::int64_t>(lane_.depth);
    }

    /// A monitor keeps a trigger message on the INITQ for as long as it waits for the program.
    bool last_is_pending() {
        if (state_.id.empty()) return false;
        storage::Cursor cursor{.lane = {std::string{queue_.text("INITQ")}}, .id = state_.id};
        const auto batch = tx_.store().next(cursor);
        return batch && batch->slots().has(static_cast<storage::Slot>(*state_.id.steps_after(batch->id(0))));
    }

    bool first_is_due() {
        if (lane_.depth == 0 || last_is_pending()) return false;
        const Duration since = tx_.now() - state_.time;
        const Duration interval = std::chrono::milliseconds{manager_object(tx_).number("TRIGINT")};
        const bool may_retry = occasion_.retries && (since >= least_trigger_interval || since < Duration{0});
        const bool armed = occasion_.monitor_is_new || state_.queue_altered != queue_.altered ||
                           state_.removed != removed() || (may_retry && (state_.opened || since >= interval));
        bool due = false;
        if (armed)
            for_each_waiting(0, [&](const Batch& batch) {
                due = batch.descriptor.due <= tx_.now();
                return !due;
            });
        return due;
    }

    bool depth_is_reached() {
        const auto wanted = static_cast<std::uint64_t>(queue_.number("TRIGDPTH"));
        std::uint64_t count = 0;
        if (lane_.depth >= wanted)
            for_each_waiting(0, [&](const Batch& batch) {
                if (batch.descriptor.due <= tx_.now()) count += batch.size();
                return count < wanted;
            });
        return count >= wanted;
    }

    /// A new monitor starts afresh with the messages that nothing is yet dealing with.
    void count_arrivals() {
        if (occasion_.monitor_is_new && !has_consumer_ && !last_is_pending()) state_ = {};
        const bool some_fell_due = state_.next_due && *state_.next_due <= tx_.now();
        if (lane_.horizon != state_.horizon || some_fell_due) {
            if (some_fell_due) state_.next_due.reset();
            for_each_waiting(some_fell_due ? 0 : state_.horizon, [&](const Batch& batch) {
                const Time due = batch.descriptor.due;
                const storage::Position position = batch.position(batch.slots().find(0));
                // What was put back at the front of the queue has no arrival number.
                const bool is_new = state_.horizon == 0 || (position != storage::arrival_of(position) &&
                                                            storage::arrival_of(position) >= state_.horizon);
                if (due > tx_.now()) {
                    state_.next_due = std::min(due, state_.next_due.value_or(due));
                } else if (is_new || (some_fell_due && due > state_.counted)) {
                    state_.owed += batch.size();
                }
                return true;
            });
            state_.horizon = lane_.horizon;
            state_.counted = tx_.now();
        }
        state_.owed = std::min(state_.owed, lane_.depth);
    }

    /// Returns how many the INITQ took.
    std::uint64_t put(const Object& process, std::uint64_t count) {
        if (count == 0) return 0;
        const MessageId first = tx_.new_ids(count);
        storage::Packer packer;
        packer.describe({.persistence = 0,
                         .put_time = tx_.now(),
                         .format = std::string{trigger_format},
                         .put_appl_name = tx_.manager_name(),
                         .put_appl_type = mqi_value("MQAT_QMGR").value()},
                        first);
        TriggerMessage message = trigger_for(tx_, process);
        message.queue = queue_.name;
        message.data = queue_.text("TRIGDATA");
        const std::string body = message.to_mqtm();
        while (packer.count() < count) packer.add(body);

        Delivery delivery{tx_};
        std::uint64_t accepted = 0;
        for (storage::Packed packed = packer.take(); !packed.empty(); packed.pop()) {
            const Outcome outcome = delivery.put({std::string{queue_.text("INITQ")}}, packed.front());
            accepted += outcome.accepted;
            if (outcome.refusal) break;
        }
        if (accepted == 0) return 0;
        state_.id = first + (accepted - 1);
        state_.time = tx_.now();
        state_.queue_altered = queue_.altered;
        state_.removed = removed();
        state_.opened = false;
        return accepted;
    }

    Transaction& tx_;
    const Object& queue_;
    Occasion occasion_;
    bool has_consumer_;
    storage::LaneState lane_;
    TriggerState state_;
};

}  // namespace

bool is_triggered(const Object& queue) {
    return queue.type == ObjectType::local_queue && queue.is("TRIGGER", "YES") &&
           !queue.is("TRIGTYPE", "NONE") && !queue.is("INITQ", "") && !queue.is("INITQ", queue.name) &&
           queue.is("USAGE", "NORMAL");
}

TriggerMessage trigger_for(Transaction& tx, const Object& process) {
    const std::string type{process.is("APPLTYPE", "DEF") ? "DEFAULT" : process.text("APPLTYPE")};
    return {.process = process.name,
            .application_type =
                mqi_value("MQAT_" + type).value_or(static_cast<std::int32_t>(process.number("APPLTYPE"))),
            .application = std::string{process.text("APPLICID")},
            .environment = std::string{process.text("ENVRDATA")},
            .user_data = std::string{process.text("USERDATA")},
            .manager = tx.manager_name()};
}

void trigger_after_put(Transaction& tx, std::string_view queue) {
    // An earlier call in this transaction may have switched it off.
    const auto present = find_object(tx, ObjectClass::queue, queue);
    if (!present || !is_triggered(*present)) return;
    const OpenHandles handles{tx.manager()};
    if (handles.inputs(present->text("INITQ")) > 0) Trigger{tx, *present, handles, {}}.apply();
}

void note_consumer(Transaction& tx, const Object& queue) {
    auto state = queue.is("TRIGTYPE", "FIRST") ? tx.find<TriggerState>(queue.name) : std::nullopt;
    if (state && !std::exchange(state->opened, true)) tx.save(queue.name, *state);
}

void forget_triggers(Transaction& tx, std::string_view queue) {
    tx.erase<TriggerState>(queue);
}

bool TriggerWatch::run(Transaction& tx, std::string_view initiation_queue) {
    if (found_some_ && !is_active()) return false;
    std::vector<Object> queues = readable_objects(tx, ObjectClass::queue).sound;
    std::erase_if(queues, [&](const Object& queue) {
        return queue.type != ObjectType::local_queue || !queue.is("INITQ", initiation_queue);
    });
    found_some_ = !queues.empty();
    if (queues.empty()) return false;

    const OpenHandles handles{tx.manager()};
    bool changed = false;
    for (const Object& queue : queues)
        if (is_triggered(queue))
            changed = Trigger{tx, queue, handles, {!has_run_, retries_}}.apply() || changed;
    has_run_ = has_run_ || !changed || !tx.is_snapshot();
    return changed;
}

void TriggerWatch::before_taking(Transaction& tx, const storage::Batch& message) {
    if (!found_some_ && message.descriptor.format == trigger_format) run(tx, message.lane().queue);
}

}  // namespace qm
