#include "libqm/dead_letters/departures.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/delivery/redirects.h"
#include "libqm/queues/history.h"
#include "libqm/rights/accounts.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"

namespace qm {
namespace {

/// Reply queues can give each dead letter a destination of its own, and they must not flood the trail.
constexpr std::size_t max_audited_targets = 20;
/// Each question to another manager costs a step of the move. Further addresses go unchecked.
constexpr std::size_t max_remote_questions = 1000;

bool message_user_holds(Transaction& tx, const std::string& user, const RequiredAuthority& need) {
    if (user.empty() || user.find('\0') != std::string::npos) return false;
    if (user == "root" || user == tx.identity().owner_name) return true;
    const auto identities = identities_of({Entity::Kind::principal, user});
    return (need.wanted & ~granted_to(tx, identities, need.object_type, need.name)) == 0;
}

std::optional<Error> reason_to_refuse(Transaction& tx, const Route& route, const Address& address,
                                      std::string_view queue, const std::optional<std::string>& user) {
    if (!route.onward && !route.publishes() && route.queue().name == queue)
        return Error{Reason::max_activities,
                     fmt::format("{} leads back to {}, where the messages are", to_string(address), queue),
                     "Send them to another queue."};
    if (!route.onward && !route.publishes() && route.queue().is("USAGE", "XMITQ"))
        return Error{
            Reason::q_type_error,
            fmt::format("{} is a transmission queue, and the messages would have no destination there",
                        route.queue().name),
            "Name the queue that they are for, as QUEUE@QMGR."};
    const RequiredAuthority need = authority_to_put(tx, address);
    try {
        require_rights(tx, {need});
    } catch (const Error& refusal) {
        return refusal;
    }
    if (!user || message_user_holds(tx, *user, need)) return std::nullopt;
    return Error{Reason::not_authorized,
                 fmt::format("the message's user '{}' lacks {}", printable(*user), to_string(need))};
}

/// The refusal, if the queue's manager can be read and has no such queue.
std::optional<Error> missing_queue(const Home& home, const Address& remote) try {
    Manager other{home, remote.manager, Manager::Need::any_state};
    Snapshot tx{other, Sync::later};
    const std::optional<Error> failure = resolve(tx, remote).failure;
    return failure && failure->reason() == Reason::unknown_object_name ? failure : std::nullopt;
} catch (const std::exception&) {
    return std::nullopt;
}

}  // namespace

std::optional<Error> Gate::refusal(Transaction& tx, Delivery& delivery, const Address& address,
                                   const std::optional<std::string>& on_behalf_of) {
    const Route& route = delivery.route(address);
    if (route.failure) return std::nullopt;  // The put says why.
    if (std::exchange(read_at_, tx.now()) != tx.now()) known_.clear();
    const auto key = std::tie(address, on_behalf_of);
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    std::optional<Error> cause = reason_to_refuse(tx, route, address, queue_, on_behalf_of);
    if (!cause && route.onward) cause = remote_refusal(tx.manager().home(), *route.onward);
    return known_[key] = std::move(cause);
}

std::optional<Error> Gate::remote_refusal(const Home& home, const Address& remote) {
    if (const auto answer = answers_.find(remote); answer != answers_.end()) return answer->second;
    if (answers_.size() + questions_.size() >= max_remote_questions) return std::nullopt;
    if (remote.manager.empty() || !home.has(remote.manager)) return std::nullopt;
    questions_.insert(remote);
    return Error{Exit::try_later, fmt::format("{} has not been looked for yet", to_string(remote))};
}

bool Gate::ask_other_managers(const Home& home) {
    if (questions_.empty()) return false;
    for (const Address& remote : std::exchange(questions_, {}))
        answers_.emplace(remote, missing_queue(home, remote));
    known_.clear();
    return true;
}

void Logbook::note(std::string_view action, const Batch& batch, const Target& target) {
    static const Address unnamed;
    const Address& address = std::holds_alternative<Address>(target) ? std::get<Address>(target) : unnamed;
    auto entry = moved_.find(std::tie(action, address));
    if (entry == moved_.end()) {
        if (address != unnamed && named_.size() < max_audited_targets) named_.insert(address);
        entry = moved_.try_emplace({action, named_.contains(address) ? address : unnamed}).first;
    }
    MessageList& list = entry->second;
    std::holds_alternative<Discard>(target) ? list.add_destroyed(batch) : list.add(batch);
}

void Logbook::write(Transaction& tx) {
    for (auto& [key, list] : std::exchange(moved_, {})) {
        const auto& [action, target] = key;
        std::string detail = target.queue.empty() ? "" : "to " + to_string(target);
        if (job_ != 0) detail = fmt::format("job {}{}{}", job_, detail.empty() ? "" : ", ", detail);
        audit(tx,
              {.action = std::string{action}, .object = queue_, .detail = detail, .selection = selection_},
              std::move(list));
    }
}

void note_refusal(const Transaction& tx, Batch& batch, const Address& target, const Error& cause) {
    batch.descriptor.recovery.last_refusal = failure_of(cause, target, tx.now());
}

}  // namespace qm
