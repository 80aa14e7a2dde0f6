#include "libqm/delivery/mover.h"

#include <thread>

namespace qm {

std::uint64_t MoveTally::refused() const {
    std::uint64_t total = 0;
    for (const UnmovedMessages& refusal : refusals) total += refusal.count;
    return total;
}

void Mover::step(Transaction& tx, std::uint64_t most) {
    halted_.reset();
    Delivery delivery{tx, rules_.job};
    delivery.belong_to(rules_.handle);
    discarded_in_step_ = 0;
    scan_.step(tx, most, [&](Batch& batch) {
        return move(tx, delivery, batch) && discarded_in_step_ < storage::Effort::step &&
               !delivery.has_done_enough();
    });
}

void Mover::run(Manager& manager, const Pace& pace, const std::function<void(Transaction&)>& before_commit) {
    using Seconds = std::chrono::duration<double>;
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t moved_before = tally_.moved;
    halted_.reset();
    while (!done() && !halted_) {
        tally_.interrupted = pace.cancelled && pace.cancelled();
        if (tally_.interrupted) return;
        std::uint64_t most = UINT64_MAX;
        if (pace.rate > 0) {
            // The first message goes at once, and each other when its time has come. No step makes up for
            // more than a second of delay, so a stall is not followed by a flood.
            const double allowed = Seconds{std::chrono::steady_clock::now() - start}.count() * pace.rate + 1;
            const double due = allowed - static_cast<double>(tally_.moved - moved_before);
            most = static_cast<std::uint64_t>(std::clamp(due, 0.0, std::max(pace.rate, 1.0)));
        }
        if (most > 0) {
            Transaction tx{manager};
            step(tx, most);
            if (before_commit) before_commit(tx);
            tx.commit();
            if (pace.progress) pace.progress(tally_);
        }
        if (pace.rate > 0 && !done()) std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }
}

bool Mover::move(Transaction& tx, Delivery& delivery, Batch& batch) {
    Batch moving = batch;
    if (rules_.prepare) rules_.prepare(moving);
    const Target target = rules_.direct(tx, moving.descriptor);
    if (std::holds_alternative<Address>(target)) return send(tx, delivery, batch, moving, target);
    if (std::holds_alternative<Stay>(target)) {
        tally_.left += batch.size();
        if (rules_.after_staying) rules_.after_staying(tx, batch);
        return true;
    }
    if (const Lane* lane = std::get_if<Lane>(&target))
        tx.store().append(*lane, moving, storage::Order::arrival);
    leave_source(tx, batch, target);
    return true;
}

bool Mover::send(Transaction& tx, Delivery& delivery, Batch& batch, Batch& moving, const Target& target) {
    const auto& address = std::get<Address>(target);
    while (!batch.empty()) {
        if (const auto blocked = blocked_.find(address); blocked != blocked_.end()) {
            count_refusal(address, blocked->second, batch.size());
            if (rules_.after_blocking) rules_.after_blocking(tx, batch, blocked->second);
            return true;
        }
        auto veto = rules_.veto ? rules_.veto(tx, delivery, address, moving.descriptor) : std::nullopt;
        // The command cannot say yet. It finds out when the step has ended, and is asked again in the next.
        if (veto && veto->reason() == Reason::none && veto->exit() == Exit::try_later) {
            scan_.put_back(batch);
            return false;
        }
        // A lone message is offered only once. Copying it would cost most where each has its own descriptor.
        std::optional<Batch> copy;
        Batch& offered = batch.size() == 1 ? moving : copy.emplace(moving);
        offered.keep(batch.slots());
        if (!rules_.keeps_destination) require_receiver(delivery, address, offered.descriptor);
        const Outcome outcome =
            veto ? Outcome{0, batch.size(), std::move(veto)} : delivery.put(address, std::move(offered));
        if (!outcome.refusal) {
            leave_source(tx, batch, target);
            return true;
        }
        if (outcome.accepted > 0) leave_source(tx, batch.split_off(outcome.accepted), target);
        if (rules_.on_refusal == MoveRules::OnRefusal::halt) {
            halted_ = UnmovedMessages::of(outcome.refused, address, *outcome.refusal);
            scan_.put_back(batch);
            return false;
        }
        if (waits_for_channel(delivery, address, *outcome.refusal)) {
            scan_.put_back(batch);
            return false;
        }
        if (is_temporary(outcome.refusal->reason())) {
            blocked_.emplace(address, *outcome.refusal);
            continue;
        }
        count_refusal(address, *outcome.refusal, outcome.refused);
        const auto tell = [&](const Batch& refused) {
            if (rules_.after_refusal) rules_.after_refusal(tx, refused, *outcome.refusal);
        };
        if (outcome.refused == batch.size()) {
            tell(batch);
            return true;
        }
        tell(batch.split_off(outcome.refused));
    }
    return true;
}

bool Mover::waits_for_channel(Delivery& delivery, const Address& address, const Error& refusal) {
    return refusal.reason() == Reason::q_full && delivery.route(address).onward &&
           std::exchange(moved_at_last_wait_, tally_.moved) != tally_.moved;
}

void Mover::leave_source(Transaction& tx, const Batch& batch, const Target& target) {
    if (!rules_.copy) tx.store().remove(batch);
    tally_.moved += batch.size();
    tally_.bytes += batch.weight();
    if (std::holds_alternative<Discard>(target)) discarded_in_step_ += batch.weight();
    if (rules_.after_moving) rules_.after_moving(tx, batch, target);
}

void Mover::count_refusal(const Address& destination, const Error& cause, std::uint64_t count) {
    std::pair key{destination, cause.reason()};
    if (tally_.refusals.size() >= MoveTally::max_destinations && !refusal_index_.contains(key))
        key.first = {};
    const auto [entry, added] = refusal_index_.try_emplace(key, tally_.refusals.size());
    if (added) tally_.refusals.push_back(UnmovedMessages::of(0, key.first, cause));
    tally_.refusals[entry->second].count += count;
}

void require_receiver(Delivery& delivery, const Address& address, Descriptor& descriptor) {
    // What leaves for another manager may find a topic there.
    const Route& route = delivery.route(address);
    if (route.publishes() || route.onward) descriptor.publication.needs_receiver = true;
}

}  // namespace qm
