#include "libqm/channels/forwarder.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/channels/calls.h"
#include "libqm/delivery/expiry_reports.h"
#include "libqm/jobs/maintain_clusters.h"
#include "libqm/jobs/routing_tasks.h"
#include "libqm/jobs/waiting.h"
#include "libqm/manager/agenda.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/running.h"
#include "libqm/queues/expiry_watch.h"
#include "libqm/state/call.h"
#include "libqm/state/roster.h"
#include "libqm/transport/former_keys.h"
#include "libqm/transport/intake.h"
#include "libqm/transport/sending.h"
#include "storage/store.h"
#include "storage/system.h"

namespace qm {
namespace {

/// After this long, the messages are left to the process that has the turn, or to the next command.
constexpr std::chrono::seconds forwarding_patience{10};
/// A last bound, for traffic that other commands keep feeding in both directions.
constexpr std::size_t max_visits = 100'000;
/// How often one run may move a manager's messages from failed cluster channels to others.
constexpr std::size_t max_reallocations = 256;

void note_leads(BacklogNote& note, const Outbound& link, const std::map<std::string, Leads>& leads) {
    if (!link.peer.empty()) note.leads.insert(link.peer);
    const auto known = leads.find(link.channel);
    if (known == leads.end()) return static_cast<void>(note.leads.insert(BacklogNote::anywhere));
    note.leads.insert(known->second.begin(), known->second.end());
}

/// Ends the transaction. An agenda that is out of date is only too long, so a full disk is no failure here.
void commit_agenda(Transaction& tx, const std::vector<Sender>& senders) try {
    std::vector<std::string> busy;
    for (const Sender& sender : senders)
        if (tx.store().depth(sender.lane.queue) > 0 || !load_outbound(tx, sender.channel).unacked.empty())
            busy.push_back(sender.lane.queue);
    renew_agenda(tx, std::move(busy));
    tx.commit(Sync::later);
} catch (const storage::Failure& failure) {
    if (failure.kind() != storage::Failure::Kind::disk_full) throw;
}

}  // namespace

void Forwarder::schedule(const std::string& manager, const ChannelWork& work) {
    if (!visits_.contains(manager) && !neighbours_.home().has(manager)) return;
    Visit& visit = visits_[manager];
    visit.work.peers.insert(work.peers.begin(), work.peers.end());
    visit.work.files.insert(work.files.begin(), work.files.end());
    visit.work.reads = visit.work.reads || work.reads;
    visit.work.busy = visit.work.busy || work.busy || work.thorough;
    visit.work.thorough = visit.work.thorough || work.thorough;
    visit.work.retry_now = visit.work.retry_now || work.retry_now;
    if (!std::exchange(visit.queued, true)) queue_.push_back(manager);
}

void Forwarder::schedule_stalled() {
    for (const std::string& manager : Backlog{neighbours_.home()}.managers())
        schedule(manager, {.busy = true, .retry_now = true});
}

void Forwarder::schedule_change(Manager& manager) {
    schedule(manager.name(), {.thorough = true, .retry_now = true});
    stalled_.emplace(neighbours_.home());
    schedule_dependants(manager.name());
    std::set<std::int64_t> ports;
    storage::damage_in([&] {
        Snapshot tx{manager, Manager::Need::any_state, Sync::later};
        ports = listening_ports(tx);
    });
    for (const std::int64_t port : ports) schedule_dependants(port_lead(port));
}

void Forwarder::schedule_dependants(const std::string& lead) {
    for (const std::string& manager : stalled_->depending_on(lead))
        if (const auto known = visits_.find(manager); known == visits_.end() || !known->second.work.retry_now)
            schedule(manager, {.busy = true, .retry_now = true});
}

ForwardReport Forwarder::run() {
    for (std::size_t visits = 0; !queue_.empty() && visits < max_visits; ++visits) {
        const std::string name = std::move(queue_.front());
        queue_.pop_front();
        Visit& visit = visits_[name];
        visit.queued = false;
        neighbours_.let_go();
        Manager* manager = nullptr;
        try {
            manager = &neighbours_.open(name);
            make_visit(*manager, visit);
        } catch (const std::exception&) {
            visit.stalls = {{.manager = name, .cause = current_error()}};
            report_.next_due[name] = storage::system().now();
            record_failure(name, visit);
        }
        if (manager == nullptr) continue;
        for (const DeadLettered& dead : std::exchange(manager->outgoing().dead_lettered, {}))
            report_.count(dead);
    }
    for (const auto& [name, visit] : visits_)
        report_.stalls.insert(report_.stalls.end(), visit.stalls.begin(), visit.stalls.end());
    return std::move(report_);
}

void Forwarder::record_failure(const std::string& name, Visit& visit) {
    const Error& cause = visit.stalls.front().cause;
    // Another command has the store, and may well be running the channels.
    if (cause.exit() == Exit::try_later && cause.reason() == Reason::none) return;
    const std::set<std::string> failed = std::exchange(visit.failed, {});
    record_trouble(name, cause, [&](const Sender& sender, Outbound& link) {
        link.last_try = {};
        return failed.empty() || failed.contains(sender.channel);
    });
    if (!failed.empty()) return;
    const Error not_received{cause.reason(), fmt::format("{} cannot receive: {}", name, cause.what()),
                             cause.cure()};
    for (const std::string& source : visit.sources)
        record_trouble(source, not_received, [&](const Sender& /*sender*/, const Outbound& link) {
            return link.peer == name && !link.unacked.empty();
        });
}

void Forwarder::record_trouble(const std::string& name, const Error& cause,
                               const std::function<bool(const Sender&, Outbound&)>& concerns) try {
    Transaction tx{neighbours_.borrow(name)};
    for (const Sender& sender : list_senders(tx, Senders::busy)) {
        Outbound link = load_outbound(tx, sender.channel);
        const bool has_work = tx.store().state(sender.lane).depth + link.in_flight() > 0;
        if (!sender.running || !has_work || link.diverged || !concerns(sender, link)) continue;
        link.set_trouble(cause);
        save_outbound(tx, link);
    }
    tx.commit();
} catch (const std::exception&) {
    // A store that cannot be written fails every command, and so needs no record.
}

void Forwarder::make_visit(Manager& manager, Visit& visit) {
    const storage::Turn turn = manager.store().forwarding_turn(forwarding_patience);
    {
        Snapshot tx{manager, Manager::Need::any_state, Sync::later};
        // Starting it runs all its channels, so it needs no note meanwhile.
        if (tx.identity().status != ManagerStatus::running)
            return remove_backlog_note(manager.home(), manager.name());
        if (!visit.keys || visit.keys->public_key() != tx.identity().public_key)
            visit.keys.emplace(tx.identity(), former_keys(tx), secrets_);
        visit.clustered = uses_clusters(tx);
    }
    const std::uint64_t commits_before = manager.outgoing().commits;
    Intake intake{neighbours_, manager, *visit.keys, report_};
    intake.run({.in_passing = purpose_ == Purpose::passing,
                .glances = purpose_ == Purpose::passing && !visit.work.reads,
                .handed = std::exchange(visit.work.files, {})});
    // What has moved may have made room, or shown a route, for this manager or for those that send to it.
    if (stalled_ && !(intake.answered().empty() && intake.heard().empty())) {
        if (stalled_->managers().contains(manager.name())) visit.work.busy = true;
        schedule_dependants(manager.name());
    }
    for (const auto& [peer, files] : intake.answered()) schedule(peer, {.files = files});
    visit.work.peers.insert(intake.heard().begin(), intake.heard().end());
    attend_calls(manager, visit, intake);
    advance_waiting_jobs(manager);
    report_expiries(manager);
    if (manager.outgoing().commits != commits_before) visit.log_horizons.clear();
    const bool tidies = visit.work.thorough && !std::exchange(visit.tidied, true);
    if (tidies) tidy_topics(manager);
    run_tasks(manager, visit.log_horizons);
    if (visit.clustered && visit.work.thorough) maintain_clusters(manager, tidies && visit.work.retry_now);
    if (manager.outgoing().commits != commits_before) {
        visit.work.busy = true;
        visit.horizons.clear();
    }
    if (!visit.work.busy && visit.work.peers.empty()) return;
    send(manager, visit);
    if (visit.clustered && visit.reallocations < max_reallocations && maintain_clusters(manager)) {
        ++visit.reallocations;
        visit.horizons.clear();
        schedule(manager.name(), {.busy = true});
    }
    take_stock(manager, visit);
}

void Forwarder::attend_calls(Manager& manager, Visit& visit, const Intake& intake) {
    for (const Intake::CallPacket& packet : intake.calls()) {
        take_call(manager, *visit.keys, packet);
        if (packet.envelope.call == CallStep::request) schedule(packet.envelope.from, {});
        visit.work.busy = true;
    }
    if (!(visit.work.thorough || visit.work.retry_now) || std::exchange(visit.called, true)) return;
    for (const std::string& peer : place_calls(neighbours_, manager, *visit.keys, visit.work.retry_now))
        schedule(peer, {});
}

void Forwarder::send(Manager& manager, Visit& visit) {
    std::vector<std::pair<Sender, Outbound>> senders;
    Snapshot tx{manager, Sync::later};
    for (Sender& sender : list_senders(tx, visit.senders())) {
        Outbound link = load_outbound(tx, sender.channel);
        const storage::LaneState waiting = tx.store().state(sender.lane);
        const bool has_work =
            waiting.depth > 0 || !link.unacked.empty() || link.trouble || visit.work.thorough;
        if (!link.recalling && !(sender.running && has_work)) continue;
        visit.horizons.try_emplace(sender.lane, waiting.horizon);
        senders.emplace_back(std::move(sender), std::move(link));
    }
    tx.commit();
    // Full repositories are visited first, so that each other member takes all their news in one visit.
    std::stable_partition(senders.begin(), senders.end(),
                          [](const auto& one) { return one.first.to_repository; });

    const bool hurry = timers_ == Timers::ignored && visit.work.thorough;
    std::vector<Sending> channels;
    channels.reserve(senders.size());
    for (const auto& [sender, link] : senders) {
        const bool first_retry = !visit.retried.contains(sender.channel);
        channels.emplace_back(neighbours_, manager, *visit.keys, sender, link,
                              Sending::Options{.horizon = visit.horizons[sender.lane],
                                               .only_for = visit.work.busy ? nullptr : &visit.work.peers,
                                               .retry_now = first_retry && visit.work.retry_now,
                                               .resend_now = first_retry && hurry,
                                               .replace_missing = !visit.resent.contains(sender.channel),
                                               .in_passing = purpose_ == Purpose::passing},
                              report_);
    }
    const std::uint64_t commits_before = manager.outgoing().commits;
    Sending::run_together(manager, channels);
    follow_up(manager, visit, channels, manager.outgoing().commits != commits_before);
}

void Forwarder::follow_up(Manager& manager, Visit& visit, std::span<const Sending> channels, bool left_work) {
    bool any_first = false;
    for (const Sending& sending : channels) {
        const std::string& channel = sending.sender().channel;
        const bool first_retry = visit.retried.insert(channel).second;
        any_first = any_first || first_retry;
        visit.leads[channel] = sending.leads();
        if (sending.failure()) {
            visit.failed.insert(channel);
            continue;
        }
        if (sending.resent()) visit.resent.insert(channel);
        // A peer that already has packets waiting is visited once for them, as it may have room for them now.
        if (!sending.posted().empty() || first_retry)
            schedule(sending.addressee(), {.files = sending.posted()});
        if (const auto next = visits_.find(sending.addressee()); next != visits_.end())
            next->second.sources.insert(manager.name());
    }
    // A dead-letter queue may itself be on another manager.
    if (left_work && any_first) {
        visit.horizons.clear();
        schedule(manager.name(), {.busy = true});
    }
    for (const Sending& sending : channels)
        if (sending.failure()) std::rethrow_exception(sending.failure());
}

void Forwarder::take_stock(Manager& manager, Visit& visit) {
    Transaction tx{manager};
    const std::vector<Sender> senders = list_senders(tx, visit.senders());
    const auto& fed = manager.outgoing().horizons;
    const bool tells_all = visit.work.thorough || purpose_ == Purpose::following;
    BacklogNote note{.partial = visit.senders() == Senders::busy};
    Time& next_due = report_.next_due[manager.name()] = Time::max();
    std::set<Lane> served;
    visit.stalls.clear();
    for (const Sender& sender : senders) {
        const Outbound link = load_outbound(tx, sender.channel);
        if (!sender.running && !link.recalling) continue;
        served.insert(sender.lane);
        const std::uint64_t waiting = tx.store().state(sender.lane).depth + link.in_flight();
        if (link.trouble) note_leads(note, link, visit.leads);
        if (link.trouble || !link.unacked.empty()) {
            const Time timer = link.last_try + sender.retry_interval;
            next_due = std::min(next_due, timer > tx.now() ? timer : tx.now() + sender.retry_interval);
        }
        if (waiting > 0) note.peers.insert(sender.peer.empty() ? link.peer : sender.peer);
        // Only a channel that has run, and has not been altered since, knows where it leads.
        if (waiting > 0 && !link.trouble && link.unacked.empty()) note.unexamined = true;
        // A cluster channel whose messages have all gone another way holds up no put.
        const bool holds_up = fed.contains({sender.lane.queue, sender.lane.tag}) &&
                              (waiting > 0 || sender.type != ObjectType::cluster_sender);
        if (link.trouble && (tells_all || holds_up))
            visit.stalls.push_back(
                {manager.name(), sender.channel, sender.lane.queue, link.trouble->error(), waiting});
    }
    for (const auto& [name, horizon] : fed) {
        const Lane lane{name.first, Lane::Kind::ready, name.second};
        if (const std::uint64_t waiting = tx.store().state(lane).depth; waiting > 0 && !served.contains(lane))
            visit.stalls.push_back(
                {manager.name(), "", lane.queue, no_running_sender(tx, senders, lane), waiting});
    }
    if (visit.work.thorough)
        for (const auto& [channel, damage] : readable_objects(tx, ObjectClass::channel).damaged)
            visit.stalls.push_back({manager.name(), channel, "", Error{Reason::object_damaged, damage}});
    for (const Call& call : open_calls(tx)) {
        note.leads.insert(call.peer.empty() || call.trouble ? BacklogNote::anywhere : call.peer);
        if (call.trouble && visit.work.thorough)
            visit.stalls.push_back({manager.name(), call.channel, "", call.trouble->error()});
    }
    note_task_backlog(tx, note);
    if (tells_all || manager.outgoing().commits > 0)
        std::ranges::move(stalled_tasks(tx), std::back_inserter(visit.stalls));
    if (purpose_ == Purpose::following)
        for (const ExpiryWatch& watch : tx.list<ExpiryWatch>()) next_due = std::min(next_due, watch.next);
    write_backlog_note(manager.home(), manager.name(), note);
    // A manager that sends nothing is spared the commit.
    if (!senders.empty()) commit_agenda(tx, senders);
}

}  // namespace qm
