#include "libqm/delivery/delivery.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/delivery/publisher.h"
#include "libqm/delivery/reporter.h"
#include "libqm/delivery/triggers.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/objects/lease.h"
#include "libqm/objects/topic_string.h"
#include "libqm/queues/expiry_watch.h"
#include "libqm/queues/message.h"
#include "libqm/queues/queue.h"

namespace qm {
namespace {

/// No manager's MAXMSGL can be lower, so shorter bodies need not read it.
constexpr std::size_t least_manager_limit = 32 << 10;
constexpr std::int64_t deepest_queue = 999'999'999;
/// No command shows more refusals from one transaction.
constexpr std::size_t max_cures = 10;

/// Why a route takes no message at all.
std::optional<Error> barrier_on(const Route& route, std::string_view manager) {
    if (route.failure) return route.failure;
    if (route.queue().type == ObjectType::model_queue)
        return Error{Reason::q_type_error,
                     fmt::format("{} on {} is a model, and holds no messages", route.queue().name, manager),
                     "Name a local queue."};
    for (const Step& step : route.steps)
        if (step.object.is("PUT", "DISABLED"))
            return Error{Reason::put_inhibited,
                         fmt::format("puts to {} on {} are inhibited", step.object.name, manager),
                         alter_line(manager, step.object, "PUT(ENABLED)")};
    return std::nullopt;
}

/// The lowest CAPEXPRY on the way.
std::optional<Duration> expiry_cap(const Route& route) {
    std::optional<Duration> lowest;
    for (const Step& step : route.steps) {
        const std::int64_t tenths =
            find_attribute(step.object.type, "CAPEXPRY") != nullptr ? step.object.number("CAPEXPRY") : -1;
        const Duration cap = std::chrono::milliseconds{100} * tenths;
        if (tenths >= 0 && cap < lowest.value_or(Duration::max())) lowest = cap;
    }
    return lowest;
}

bool is_at_destination(const Descriptor& descriptor) {
    return !descriptor.dead_letter && !descriptor.transmission;
}

Error queue_full(std::string_view manager, const Object& queue) {
    const std::int64_t depth = queue.number("MAXDEPTH");
    const std::int64_t deeper = std::clamp<std::int64_t>(depth * 10, 5000, deepest_queue);
    return {Reason::q_full, fmt::format("queue {} on {} is full at MAXDEPTH({})", queue.name, manager, depth),
            "Take messages off it, or let it hold more: " +
                alter_line(manager, queue, fmt::format("MAXDEPTH({})", deeper))};
}

}  // namespace

bool is_temporary(Reason reason) {
    return reason == Reason::q_full || reason == Reason::put_inhibited ||
           reason == Reason::cluster_put_inhibited || reason == Reason::publication_failure;
}

Outcome sort_by_length(Transaction& tx, Batch& batch, std::size_t limit) {
    if (batch.longest() <= limit) return {.accepted = batch.size()};
    tx.store().load(batch);
    Outcome outcome;
    for (const storage::Slot slot : batch.slots()) {
        const bool fits = batch.body(slot).size() <= limit;
        if (fits && outcome.refused > 0) break;
        ++(fits ? outcome.accepted : outcome.refused);
    }
    return outcome;
}

Delivery::Inlet& Delivery::inlet(const Address& address) {
    if (latest_inlet_ != nullptr && latest_inlet_->first == address) return latest_inlet_->second;
    auto entry = inlets_.lower_bound(address);
    if (entry == inlets_.end() || entry->first != address)
        entry = inlets_.emplace_hint(entry, address, make_inlet(address));
    latest_inlet_ = &*entry;
    return entry->second;
}

Delivery::Inlet Delivery::make_inlet(const Address& address) {
    Inlet made{.route =
                   resolve(tx_, address, handle(), dead_ends_ < max_cures ? Cure::wanted : Cure::not_wanted)};
    if (made.route.failure) ++dead_ends_;
    for (const Step& step : made.route.steps)
        if (!made.barrier) made.barrier = lease_barrier(tx_, step.object, job_);
    if (!made.barrier) made.barrier = barrier_on(made.route, tx_.manager_name());
    if (!made.route.failure) {
        const Object& first = made.route.steps.front().object;
        const Object& queue = made.route.queue();
        made.lane = {queue.name};
        made.order = queue.is("MSGDLVSQ", "FIFO") ? storage::Order::arrival : storage::Order::priority;
        made.transmits = queue.is("USAGE", "XMITQ");
        made.triggers = !made.route.publishes() && is_triggered(queue);
        made.max_depth = static_cast<std::uint64_t>(queue.number("MAXDEPTH"));
        made.max_length = static_cast<std::size_t>(queue.number("MAXMSGL"));
        made.priority = static_cast<std::int32_t>(first.number("DEFPRTY"));
        made.persistence = first.is("DEFPSIST", "YES") ? 1 : 0;
        made.longest_life = expiry_cap(made.route);
        made.stream_queue = queue.text("STREAMQ");
    }
    return made;
}

const Object& Delivery::manager() {
    if (!manager_) manager_ = manager_object(tx_);
    return *manager_;
}

std::size_t Delivery::length_limit(const Address& address) {
    return std::min(inlet(address).max_length, static_cast<std::size_t>(manager().number("MAXMSGL")));
}

Error Delivery::too_long(const Address& address, std::size_t length) {
    const Object& queue = route(address).queue();
    const bool for_queue = std::cmp_greater(length, queue.number("MAXMSGL"));
    const bool for_manager = std::cmp_greater(length, manager().number("MAXMSGL"));
    const std::string change = fmt::format("MAXMSGL({})", longest_body);
    std::string cure = "Allow longer messages:";
    if (for_manager) cure += "\n  " + alter_line(tx_.manager_name(), manager(), change);
    if (for_queue) cure += "\n  " + alter_line(tx_.manager_name(), queue, change);
    if (length > longest_body)
        cure = fmt::format("No queue takes more than {} bytes: split it.", longest_body);
    return {
        for_queue ? Reason::msg_too_big_for_q : Reason::msg_too_big_for_q_mgr,
        fmt::format("a message is longer than the MAXMSGL({}) of {}{}", length_limit(address),
                    inlet(address).max_length == length_limit(address) ? "queue " + queue.name + " on " : "",
                    tx_.manager_name()),
        cure};
}

std::optional<Error> Delivery::never_takes(const Address& address, std::uint64_t count) {
    const Inlet& target = inlet(address);
    if (target.barrier || count <= target.max_depth) return target.barrier;
    return queue_full(tx_.manager_name(), target.route.queue());
}

std::uint64_t Delivery::depth_for(const Inlet& inlet, std::uint64_t more) {
    const std::string& queue = inlet.lane.queue;
    const std::int64_t gained = dry_run_ != nullptr ? dry_run_->gained[queue] : 0;
    const auto not_negative = [](std::int64_t count) {
        return static_cast<std::uint64_t>(std::max<std::int64_t>(count, 0));
    };
    const std::uint64_t wanted = not_negative(static_cast<std::int64_t>(inlet.max_depth - more) - gained);
    std::uint64_t stored = tx_.store().depth(queue);
    if (stored > wanted) stored = depth_after_making_room(tx_, queue, wanted);
    return not_negative(static_cast<std::int64_t>(stored) + gained);
}

Outcome Delivery::admit(Inlet& inlet, const Address& address, Batch& batch) {
    const std::size_t count = batch.size();
    if (inlet.barrier) return {0, count, inlet.barrier};
    const bool small = batch.longest() <= std::min(inlet.max_length, least_manager_limit);
    Outcome outcome = small ? Outcome{count} : sort_by_length(tx_, batch, length_limit(address));

    const std::uint64_t depth = depth_for(inlet, outcome.accepted);
    const std::uint64_t room = inlet.max_depth - std::min(depth, inlet.max_depth);
    if (outcome.accepted > room) {
        if (!inlet.full) inlet.full = queue_full(tx_.manager_name(), inlet.route.queue());
        return {room, count - room, inlet.full};
    }
    if (outcome.refused > 0) {
        const storage::Slot slot = batch.slots().first(outcome.accepted + 1).span() - 1;
        outcome.refusal = too_long(address, batch.body(slot).size());
    }
    return outcome;
}

/// Copies the accepted messages to the streaming queue. With MUSTDUP, those that it refuses are refused.
/// A copy is not streamed again.
void Delivery::stream(const Inlet& inlet, const Batch& batch, Outcome& outcome) {
    const Address address{inlet.stream_queue};
    Inlet& target = this->inlet(address);
    const bool required = inlet.route.queue().is("STRMQOS", "MUSTDUP");
    for (Batch rest = batch.first(outcome.accepted); !rest.empty();) {
        Outcome copied = target.route.publishes() ? Outcome{0, rest.size(), not_a_queue(address, "a STREAMQ")}
                                                  : admit(target, address, rest);
        Batch copy = rest.first(copied.accepted);
        copy.descriptor.recovery.retried_on.clear();
        ask_for_no_reports(copy.descriptor);
        target.route.spreads() ? spread(target, copy, 0, copied, true) : store(target, copy, 0, true);
        if (copied.refusal && required) outcome = copied;
        if (required) return;
        rest.drop(rest.slots().first(copied.accepted + copied.refused));
    }
}

void Delivery::cap_expiry(const Inlet& inlet, Descriptor& descriptor) const {
    if (!inlet.longest_life) return;
    // Counted from the put, it could end a delayed message's life before anybody may get it.
    const Time cap = std::max(tx_.now(), descriptor.due) + *inlet.longest_life;
    if (descriptor.expires == Time{} || descriptor.expires > cap) descriptor.expires = cap;
}

void Delivery::store(Inlet& inlet, Batch& batch, std::uint32_t hops, bool is_copy) {
    if (batch.empty()) return;
    if (dry_run_ != nullptr) dry_run_->gained[inlet.lane.queue] += std::ssize(batch);
    if (rehearsing_) return;
    Descriptor& descriptor = batch.descriptor;
    if (inlet.route.onward) descriptor.transmission = Transmission{*inlet.route.onward, hops};
    if (!inlet.transmits) descriptor.publication.needs_receiver = false;
    cap_expiry(inlet, descriptor);
    if (dry_run_ != nullptr)
        return dry_run_->landings.push_back({inlet.lane, batch, is_copy, inlet.transmits});
    if (descriptor.report != 0) attend_to_reports(inlet, batch);
    // A routing task's messages keep the order of their log, whatever their priorities.
    const bool in_log_order = inlet.route.onward && !descriptor.publication.sources.empty();
    tx_.store().append(inlet.lane, batch, in_log_order ? storage::Order::arrival : inlet.order);
    if (std::exchange(inlet.triggers, false))
        tx_.before_commit([&tx = tx_, queue = inlet.lane.queue] { trigger_after_put(tx, queue); });
    if (!inlet.transmits) return;
    tx_.note_outgoing(inlet.lane);
    tx_.manager().outgoing().await(batch);
}

void Delivery::attend_to_reports(const Inlet& inlet, Batch& batch) {
    Descriptor& descriptor = batch.descriptor;
    if (wants_report(descriptor, ReportKind::expiry) && descriptor.expires != Time{})
        watch_expiry(tx_, inlet.lane.queue, descriptor.expires);
    if (!inlet.transmits && is_at_destination(descriptor) && wants_report(descriptor, ReportKind::arrival) &&
        !std::exchange(descriptor.arrival_reported, true))
        report(batch, ReportKind::arrival);
}

void Delivery::report(const Batch& batch, ReportKind kind, Reason exception) {
    if (dry_run_ != nullptr || !wants_report(batch.descriptor, kind)) return;
    if (!reporter_) reporter_ = Reporter::start(tx_);
    reporter_->add(batch, kind, exception);
}

void Delivery::remove_delivered(const Batch& batch) {
    if (is_at_destination(batch.descriptor)) report(batch, ReportKind::delivery);
    tx_.store().remove(batch);
}

Outcome Delivery::put(const Address& address, Batch&& batch, std::uint32_t hops) {
    Inlet& target = inlet(address);
    Outcome outcome = admit(target, address, batch);
    if (outcome.accepted == 0) return outcome;
    Descriptor& descriptor = batch.descriptor;
    if (descriptor.priority == Descriptor::queue_default) descriptor.priority = target.priority;
    if (descriptor.persistence == Descriptor::queue_default) descriptor.persistence = target.persistence;
    if (!target.stream_queue.empty()) stream(target, batch, outcome);
    if (outcome.refusal) batch.keep(batch.slots().first(outcome.accepted));
    if (target.route.publishes()) {
        cap_expiry(target, descriptor);
        const auto topic = topic_of(target.route.steps.back().result).value_or("");
        const Outcome published = publisher().publish(*this, topic, std::move(batch), hops, publications_);
        return published.refusal ? published : outcome;
    }
    target.route.spreads() ? spread(target, batch, hops, outcome, false) : store(target, batch, hops, false);
    return outcome;
}

Publisher& Delivery::publisher() {
    if (!publisher_) publisher_ = Publisher::start(tx_);
    return *publisher_;
}

std::size_t Delivery::most_to_join(const Address& address) {
    const Inlet& target = inlet(address);
    if (target.barrier || !target.route.publishes()) return 0;
    return publisher().most_to_join(topic_of(target.route.steps.back().result).value_or(""));
}

bool Delivery::has_done_enough() const {
    return publisher_ && publisher_->has_done_enough();
}

void Delivery::rehearse(const std::function<void()>& puts) {
    DryRun trial;
    if (dry_run_ != nullptr) trial.gained = dry_run_->gained;
    const auto outer = std::pair{std::exchange(dry_run_, &trial), std::exchange(rehearsing_, true)};
    puts();
    std::tie(dry_run_, rehearsing_) = outer;
}

}  // namespace qm
