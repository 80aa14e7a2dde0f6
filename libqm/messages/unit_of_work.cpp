#include "libqm/messages/unit_of_work.h"

#include <fmt/format.h>

#include "libqm/messages/put_context.h"
#include "libqm/messages/unit.h"
#include "libqm/queues/batches.h"
#include "libqm/queues/limits.h"

namespace qm {

struct UnitOfWork::State {
    State(Manager& opened, std::string name) : manager(opened), application(std::move(name)), unit(opened) {}

    Manager& manager;
    std::string application;
    Unit unit;
};

UnitOfWork::UnitOfWork(Manager& manager, std::string application)
    : state_(std::make_unique<State>(manager, std::move(application))) {}

UnitOfWork::~UnitOfWork() = default;

std::optional<Message> UnitOfWork::get(std::string_view queue, GetOptions options) {
    if (options.whole_groups)
        throw Error{Exit::usage, "UnitOfWork::get gives one message, and so cannot get whole groups",
                    "Claim the group with a Getter, and pass it to UnitOfWork::take."};
    options.at_once = 1;
    Getter getter{state_->manager, queue, std::move(options)};
    const Chunk& claimed = getter.claim();
    if (claimed.empty()) return std::nullopt;
    take(claimed);
    const Batch& message = state_->unit.last_got();
    const storage::Slot slot = message.slots().find(0);
    return Message{message.id(slot), message.descriptor, message.body(slot)};
}

void UnitOfWork::take(const Chunk& claimed) {
    if (claimed.empty()) return;
    Transaction tx{state_->manager, Manager::Need::any_state};
    state_->unit.take(tx, claimed.batches());
    tx.commit(Sync::later);
}

MessageId UnitOfWork::put(const Address& address, std::string_view body, const Descriptor& descriptor,
                          const UnitPutOptions& options) {
    check_descriptor(descriptor);
    check_report_options(descriptor);
    if (body.size() > longest_body)
        throw Error{Reason::msg_too_big_for_q_mgr, fmt::format("a message may have {} bytes", longest_body),
                    "Split it."};
    Snapshot tx{state_->manager, Sync::later};
    Unit::Put put{.address = address,
                  .id = options.id.empty() ? tx.new_ids(1) : options.id,
                  .descriptor = descriptor,
                  .body = std::string{body},
                  .dead_letter_if_refused = options.dead_letter_if_refused};
    const std::string user = current_user_name(tx.identity());
    PutContext{tx, user, state_->application}.complete(put.descriptor);
    try {
        require_rights(tx, {authority_to_put(tx, address)});
    } catch (const Error& refusal) {
        put.forbidden = refusal;
    }
    Delivery trial{tx};
    state_->unit.put(trial, put);
    return put.id;
}

std::vector<std::string> UnitOfWork::commit() {
    state_->unit.commit(Sync::now);
    return state_->manager.take_warnings();
}

std::vector<BackedOut> UnitOfWork::back_out(const std::string& detail, const Backoff& delay) {
    return state_->unit.back_out(detail, delay);
}

std::size_t UnitOfWork::size() const {
    return state_->unit.size();
}

}  // namespace qm
