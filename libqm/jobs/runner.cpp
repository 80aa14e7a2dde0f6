#include "libqm/jobs/runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/jobs/flight.h"
#include "libqm/jobs/pass.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/transport/ends.h"

namespace qm {
namespace {

/// Whether the address leads to a transmission queue that a channel is emptying.
bool is_being_drained(Transaction& tx, const Address& entry) {
    const Route route = resolve(tx, entry);
    if (route.failure || !route.onward) return false;
    return std::ranges::any_of(list_senders(tx), [&](const Sender& sender) {
        const Outbound link = load_outbound(tx, sender.channel);
        return sender.lane.queue == route.queue().name && sender.running && !has_met_refusal(link) &&
               tx.store().state(sender.lane).depth + link.in_flight() > 0;
    });
}

}  // namespace

void hold_channels(Transaction& tx, OwnedJob& job, const std::vector<std::string>& channels) {
    JobRecord& record = job.record;
    const bool borrows =
        std::ranges::any_of(job.orders.legs, [](const Leg& leg) { return leg.objects.has_value(); });
    for (const std::string& channel : channels) {
        take_lease(tx, ObjectClass::channel, channel, record.number);
        record.held.push_back({channel, channel_mode(tx, channel)});
        set_channel_mode(tx, channel, ChannelMode::stopped);
        const Lane sent = load_outbound(tx, channel).sent_lane();
        if (!borrows && count_selected(tx, {sent}, planned_selection(job.orders, tx.now())) == 0) continue;
        start_recall(tx, channel);
        record.recalling = true;
    }
    if (!channels.empty()) save_job(tx, record);
}

bool Runner::cancelled() const {
    return attendance_ != nullptr && attendance_->cancelled && attendance_->cancelled();
}

void Runner::commit(Transaction& tx) {
    save_job(tx, job());
    tx.commit();
    ++steps_;
}

Runner::Status Runner::advance() {
    while (!job().has_ended()) {
        if (cancelled()) return Status::cancelled;
        if (!take_step()) return Status::needs_channels;
    }
    return Status::ended;
}

bool Runner::take_step() {
    if (job().recalling && !job().undoing) return await_recall();
    if (job().leg && job().undoing) progress().place.clear();
    if (job().leg) return progress().place.empty() ? settle_leg() : move();
    Transaction tx{manager_};
    if (job().undoing || job().legs_done == owned_.orders.legs.size()) {
        end_job(tx);
    } else {
        begin_leg(tx);
        if (!leg().objects) return true;  // Its first move records it.
    }
    commit(tx);
    return true;
}

void Runner::leave_waiting() {
    if (job().state == JobState::waiting && job().waiting_for == waiting_for_) return;
    Transaction tx{manager_};
    record().state = JobState::waiting;
    record().waiting_for = waiting_for_;
    commit(tx);
}

bool Runner::await_recall() {
    {
        Transaction tx{manager_};
        for (const HeldChannel& channel : job().held)
            if (load_outbound(tx, channel.name).recalling) return false;
    }
    end_recall();
    return true;
}

void Runner::end_recall() {
    Transaction tx{manager_};
    for (const HeldChannel& channel : job().held) {
        const Outbound link = load_outbound(tx, channel.name);
        if (link.unacked.empty()) continue;
        const Error cause{
            Reason::object_in_use,
            fmt::format("they are in flight on channel {}, and {} has not answered the recall", link.channel,
                        link.peer),
            fmt::format("Keep the channel from sending them again, and reroute them once {} has answered: {}",
                        link.peer, mqsc_line(manager_.name(), "STOP CHANNEL", link.channel))};
        if (const auto count =
                count_selected(tx, {link.sent_lane()}, planned_selection(owned_.orders, tx.now())))
            record().unmoved.push_back(UnmovedMessages::of(count, {}, cause));
    }
    record().recalling = false;
    commit(tx);
}

void Runner::begin_leg(Transaction& tx) {
    record().leg = LegProgress{.began = tx.now(),
                               .place = owned_.orders.lanes,
                               .consignments = std::vector<ConsignmentProgress>(leg().consignments.size()),
                               .first_undo_page = job().undo_pages};
    // Those still in flight use up their part of the count, so that no others go in their place.
    if (!job().held.empty()) {
        std::vector<Lane> sent = visible_lanes(tx, job().source);
        std::erase_if(sent, [](const Lane& lane) { return lane.kind != Lane::Kind::sent; });
        progress().met = count_selected(tx, sent, leg_selection(owned_.orders, leg(), tx.now()));
    }
    if (progress().met >= leg().count()) return progress().place.clear();
    if (leg().objects) borrow_objects(tx);
}

void Runner::bar_leg(const Error& cause) {
    for (ConsignmentProgress& consignment : progress().consignments)
        if (!consignment.barred) consignment.barred = UnmovedMessages::of(0, {}, cause);
    progress().place.clear();
}

std::uint64_t Runner::messages_due(Time now) {
    const double rate = owned_.orders.options.rate();
    if (rate == 0 || attendance_ != nullptr) return UINT64_MAX;
    // Commands come when they come, so one may make up for a minute at most. A clock that has been
    // set back counts as time that has passed, or the job would stand still until it caught up.
    const std::chrono::duration<double> idle = std::chrono::abs(now - progress().last_move);
    return static_cast<std::uint64_t>(std::clamp(rate * idle.count(), 0.0, std::max(rate * 60, 1.0)));
}

bool Runner::move() {
    Transaction start{manager_};
    const auto source = find_object(start, ObjectClass::queue, job().source);
    if (!source || source->created != owned_.orders.source_created)
        bar_leg(Error{Reason::q_deleted, fmt::format("queue {} was deleted during the job", job().source)});
    heed_channel(start);
    if (progress().place.empty()) return true;
    const std::unique_ptr<Pass> made = make_pass_(start, owned_, messages_due(start.now()));
    Pass& pass = *made;
    start.commit();

    Pace pace{.cancelled = [&] { return progress().place.empty() || cancelled(); }};
    if (attendance_ != nullptr) pace.rate = owned_.orders.options.rate();
    pace.progress = [&](const MoveTally& /*tally*/) {
        pass.between_steps();
        if (attendance_ != nullptr && attendance_->progress) attendance_->progress(job());
    };
    bool needs_room = false;
    const std::uint64_t met_before = progress().met;
    pass.mover().run(manager_, pace, [&](Transaction& tx) {
        pass.record_step(tx);
        heed_channel(tx);
        needs_room = pass.mover().halted() && heed_refusal(tx, *pass.mover().halted(), pass.current());
        save_job(tx, job());
    });
    if (progress().met > met_before) ++steps_;
    if (progress().place.empty()) return true;
    if (pass.mover().done()) waiting_for_ = "its --rate allows no more yet";
    return !needs_room && !pass.mover().done();
}

bool Runner::heed_refusal(Transaction& tx, const UnmovedMessages& refusal, std::size_t consignment) {
    if (refusal.error().reason() == Reason::q_full && is_being_drained(tx, refusal.destination)) {
        waiting_for_ = progress().borrowed ? answer_awaited(load_outbound(tx, leg().objects->channel))
                                           : refusal.error().what();
        return true;
    }
    auto& barred = progress().consignments.at(consignment).barred;
    if (!barred) barred = UnmovedMessages::of(0, {}, refusal.error());
    return false;
}

bool Runner::settle_leg() {
    Transaction tx{manager_};
    if (progress().borrowed) {
        if (!clear_channel(tx)) {
            tx.commit();
            return false;
        }
        return_objects(tx);
    }
    end_leg();
    if (job().undoing || job().legs_done == owned_.orders.legs.size()) end_job(tx);
    commit(tx);
    return true;
}

void Runner::end_leg() {
    for (std::size_t index = 0; index < leg().consignments.size(); ++index) {
        const Consignment& planned = leg().consignments[index];
        const auto& [moved, barred] = progress().consignments.at(index);
        if (!barred || (moved >= planned.count && !progress().dead_lettered)) continue;
        const std::uint64_t left = planned.count - std::min(moved, planned.count);
        record().unmoved.push_back(UnmovedMessages::of(left, planned.destination, barred->error()));
    }
    record().leg.reset();
    ++record().legs_done;
}

void Runner::end_job(Transaction& tx) {
    const bool raced_channels = !job().held.empty();
    for (const HeldChannel& channel : std::exchange(record().held, {})) {
        end_lease(tx, ObjectClass::channel, channel.name);
        set_channel_mode(tx, channel.name, channel.mode);
        tx.note_outgoing();
    }
    const std::uint64_t accounted_for = job().moved + job().left();
    if (job().is_retry && !job().undoing) record().selected = accounted_for;
    if (accounted_for < job().selected && (raced_channels || job().undoing)) {
        const Error cause{Exit::partly_done, job().undoing
                                                 ? "the job was given up"
                                                 : "they had been delivered before they could be recalled"};
        record().unmoved.push_back(UnmovedMessages::of(job().selected - accounted_for, {}, cause));
    }
    record().state = job().undoing && job().undone == job().moved ? JobState::undone : JobState::done;
    record().ended = tx.now();
    record().waiting_for.clear();
}

}  // namespace qm
