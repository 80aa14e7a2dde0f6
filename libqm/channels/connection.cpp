#include "libqm/channels/connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/channels/forwarder.h"
#include "libqm/define/temporary_queue.h"
#include "libqm/delivery/expiry_reports.h"
#include "libqm/manager/backlog_note.h"
#include "libqm/state/dead_letter_notice.h"
#include "storage/files/folder.h"
#include "storage/store.h"

namespace qm {

std::vector<Stall> Connection::run(const std::function<void(Forwarder&)>& schedule) {
    Outgoing& outgoing = manager_.outgoing();
    // What the channels move on the way belongs to others.
    auto awaited = std::exchange(outgoing.awaited, std::nullopt);
    ForwardReport report;
    try {
        Forwarder forwarder{Neighbours{manager_}, Forwarder::Purpose::passing};
        if (!manager_.read_only()) schedule(forwarder);
        report = forwarder.run();
    } catch (const std::exception&) {
        // A spool or a note that cannot be read must not fail the command.
        report.stalls = {{.manager = manager_.name(), .cause = current_error()}};
    }
    outgoing.awaited = std::move(awaited);
    std::vector<Stall> stalls = std::exchange(report.stalls, {});
    for (std::string& warning : report.warnings()) manager_.warn(std::move(warning));
    return stalls;
}

void Connection::warn_of(std::vector<Stall> stalls) {
    std::set<std::string>& told = manager_.outgoing().stalls_told;
    const std::set<std::string> before = std::exchange(told, {});
    std::erase_if(stalls, [&](const Stall& stall) {
        const std::string key =
            fmt::format("{} {} {} {} {}", stall.manager, stall.channel, stall.transmission_queue, stall.task,
                        to_string(stall.cause.reason()));
        return !told.insert(key).second || before.contains(key);
    });
    for (std::string& warning : ForwardReport{.stalls = std::move(stalls)}.warnings())
        manager_.warn(std::move(warning));
}

void Connection::receive() {
    delete_orphaned_queues(manager_);
    const Home& home = manager_.home();
    const std::string& name = manager_.name();
    std::vector<Stall> stalls = run([&](Forwarder& forwarder) {
        if (!storage::is_empty_folder(home.inbox(name)) || are_expiry_reports_due(manager_))
            forwarder.schedule(name, {.reads = true});
        for (const std::string& other : Backlog{home}.waiting_for(name))
            if (other != name) forwarder.schedule(other, {.peers = {name}});
    });
    // A reader hears only that its own manager could not receive.
    std::erase_if(stalls, [&](const Stall& stall) {
        return stall.manager != name || !stall.transmission_queue.empty() || !stall.task.empty();
    });
    if (!stalls.empty()) warn_of(std::move(stalls));
}

void Connection::move(Mover& mover, Pace pace, const std::function<void(Transaction&)>& before_commit) {
    pace.progress = [this, progress = std::move(pace.progress)](const MoveTally& tally) {
        if (progress) progress(tally);
        forward();
    };
    mover.run(manager_, pace, before_commit);
}

void Connection::commit(Transaction& tx) {
    tx.commit(Sync::later);
    const std::int64_t commit = manager_.store().put_off();
    forward();
    manager_.store().sync(commit);
}

void Connection::warn_of_dead_letters() {
    for (std::string& warning :
         ForwardReport{.dead_lettered = std::exchange(manager_.outgoing().dead_lettered, {})}.warnings())
        manager_.warn(std::move(warning));
}

void Connection::forward() {
    warn_of_dead_letters();
    const Outgoing& outgoing = manager_.outgoing();
    if (outgoing.commits != outgoing.forwarded && !outgoing.awaited) make_room();
}

void Connection::make_room() {
    if (!manager_.outgoing().held) warn_of(run());
}

std::vector<Stall> Connection::run() {
    std::vector<Stall> stalls =
        run([&](Forwarder& forwarder) { forwarder.schedule(manager_.name(), {.busy = true}); });
    manager_.outgoing().forwarded = manager_.outgoing().commits;
    return stalls;
}

std::vector<Stall> Connection::run_all() {
    return run([&](Forwarder& forwarder) { forwarder.schedule(manager_.name(), {.thorough = true}); });
}

std::vector<Stall> Connection::run_after_change() {
    return run([&](Forwarder& forwarder) { forwarder.schedule_change(manager_); });
}

void Connection::await_confirmation() {
    Snapshot tx{manager_, Sync::later};
    manager_.outgoing().awaited = Outgoing::Awaited{.last_notice = latest_notice(tx)};
}

}  // namespace qm
