#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "libqm/channels/rounds.h"
#include "libqm/manager/backlog_note.h"
#include "libqm/transport/neighbours.h"
#include "libqm/transport/packet.h"

namespace qm {

class Intake;
class Sending;

/// Runs channels, one manager at a time, until nothing moves.
///
/// A visit holds that manager's forwarding turn and no other, so two forwarders cannot deadlock. A command
/// that puts waits for the turn and then looks for itself, so no message is stranded. A visit sends only what
/// was waiting when the forwarder came, or what it brought itself, so other people's work is bounded.
class Forwarder {
public:
    /// Which of a manager's senders to run, besides taking in its spool folder.
    struct ChannelWork {
        /// Those that lead to these managers.
        std::set<std::string> peers;
        /// All that have work.
        bool busy = false;
        /// All that are running, to bring their state up to date.
        bool thorough = false;
        /// Refused ones need not wait for their timer.
        bool retry_now = false;
        /// Its spool folder is to be listed to the end, however many stray files it holds.
        bool reads = false;
        /// The files that this run has put in that folder.
        std::set<std::string> files;
    };

    /// Why its command runs channels.
    enum class Purpose {
        /// It came for something else, and does a bounded share of the work that moves no message.
        passing,
        running,
        /// It stays, and so reports every stall that it meets and when to come again.
        following,
    };

    Forwarder(Neighbours neighbours, Purpose purpose, Timers timers = Timers::respected)
        : neighbours_(std::move(neighbours)), purpose_(purpose), timers_(timers) {}

    void schedule(const std::string& manager, const ChannelWork& work);
    /// Schedules every manager of the home that has unfinished work, to be tried at once.
    void schedule_stalled();
    /// Schedules a manager that has been changed, and those whose stalled channels that may have mended.
    void schedule_change(Manager& manager);
    ForwardReport run();

private:
    struct Visit {
        ChannelWork work;
        bool queued = false;
        std::optional<Keyring> keys;
        std::map<Lane, std::int64_t> horizons;
        /// The same for the topic logs that routing tasks read.
        std::map<Lane, std::int64_t> log_horizons;
        bool tidied = false;
        bool called = false;
        bool clustered = false;
        std::size_t reallocations = 0;
        /// The channels that have had their one early retry, and their one early resend.
        std::set<std::string> retried;
        std::set<std::string> resent;
        std::map<std::string, Leads> leads;
        std::vector<Stall> stalls;
        /// The channels whose attempt has just failed, and the managers that have sent to this one.
        std::set<std::string> failed;
        std::set<std::string> sources;

        [[nodiscard]] Senders senders() const {
            return work.thorough || work.retry_now ? Senders::sound : Senders::busy;
        }
    };

    /// Keeps the failure of a visit with the channels that it holds up, for their status to show.
    void record_failure(const std::string& name, Visit& visit);
    void record_trouble(const std::string& name, const Error& cause,
                        const std::function<bool(const Sender&, Outbound&)>& concerns);
    void make_visit(Manager& manager, Visit& visit);
    /// Acts on the calls that have arrived, and places the manager's own.
    void attend_calls(Manager& manager, Visit& visit, const Intake& intake);
    void send(Manager& manager, Visit& visit);
    /// Schedules the visits that the channels have made necessary, and then throws if one of them failed.
    void follow_up(Manager& manager, Visit& visit, std::span<const Sending> channels, bool left_work);
    /// Notes what is left to do on the manager, for later commands and for the report.
    void take_stock(Manager& manager, Visit& visit);
    void schedule_dependants(const std::string& lead);

    Neighbours neighbours_;
    Purpose purpose_;
    Timers timers_;
    /// Set after a change: who was waiting for whom.
    std::optional<Backlog> stalled_;
    std::shared_ptr<Keyring::Secrets> secrets_ = std::make_shared<Keyring::Secrets>();
    std::map<std::string, Visit> visits_;
    std::deque<std::string> queue_;
    ForwardReport report_;
};

}  // namespace qm
