#include "libqm/jobs/routing_tasks.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/delivery/log.h"
#include "libqm/delivery/mover.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/jobs/task_status.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/state/task.h"

namespace qm {
namespace {

Route route_of(Transaction& tx, const Task& task) {
    return resolve(tx, topic_address(task.definition.target_topic, task.definition.target_unit));
}

/// Hands over a bounded number of messages before `horizon`, and returns why it stopped short, if it did.
std::optional<Error> hand_over(Transaction& tx, Task& task, const Log& log, std::int64_t horizon) {
    const TaskDefinition& defined = task.definition;
    const std::string link = fmt::format("{}\n{}\n{}\n{}", tx.manager_name(), defined.source_topic,
                                         defined.target_unit, defined.target_topic);
    const auto prepare = [&](Batch& batch) {
        log.stamp_origin(batch, storage::arrival_of(batch.position(batch.slots().find(0))));
    };
    const auto direct = [&](Transaction& /*tx*/, Descriptor& descriptor) -> Target {
        Publication& publication = descriptor.publication;
        if (descriptor.expired(tx.now()) || task.would_echo(publication, tx.manager_name())) return Stay{};
        Address target = task.target_of(publication);
        publication.sources.push_back({tx.manager_name(), task.definition.source_topic});
        std::uint64_t& chain = publication.origin.front().chain;
        chain = XXH3_64bits_withSeed(link.data(), link.size(), chain);
        return target;
    };
    Scan scan = log.scan(task.offset);
    scan.end_at(horizon);
    Mover mover{std::move(scan), {.prepare = prepare, .direct = direct, .copy = true}};
    mover.step(tx);
    task.offset = offset_reached(mover.scan(), horizon);
    if (!mover.halted()) return std::nullopt;
    return mover.halted()->error();
}

struct TaskStep {
    /// Whether it has published on this manager, which may give other tasks work.
    bool published_here = false;
    bool more = false;
};

TaskStep step_task(Manager& manager, const std::string& name, std::map<Lane, std::int64_t>& horizons) {
    Transaction tx{manager};
    const auto before = tx.find<Task>(name);
    if (!before || before->stopped) return {};
    Task task = *before;
    const Log log{tx, require_object(tx, ObjectClass::topic, task.log)};
    const std::int64_t horizon =
        std::min(log.end(), horizons.try_emplace(Log::lane_of(task.log), log.end()).first->second);
    const Route route = route_of(tx, task);
    task.initialized = task.initialized || !route.failure;
    const auto problem =
        route.failure || task.offset >= horizon ? route.failure : hand_over(tx, task, log, horizon);
    task.trouble = problem ? std::optional{StoredError::of(*problem)} : std::nullopt;

    const bool moved = task.offset != before->offset;
    if (moved || task.initialized != before->initialized || task.trouble != before->trouble)
        save_task(tx, task);
    if (moved) Log{log}.settle();
    tx.commit();
    return {moved && route.publishes(), !problem && task.offset < horizon};
}

bool is_behind(const TaskStatus& task) {
    return task.state == TaskState::initializing || (task.state == TaskState::running && task.lag > 0);
}

}  // namespace

void run_tasks(Manager& manager, std::map<Lane, std::int64_t>& horizons) {
    for (std::size_t round = 1;; ++round) {
        Snapshot tx{manager, Sync::later};
        const std::vector<TaskStatus> tasks = task_statuses(tx);
        tx.commit();
        bool published_here = false;
        for (const TaskStatus& task : tasks) {
            for (TaskStep step{.more = is_behind(task) || task.problem}; step.more;) {
                step = step_task(manager, task.name, horizons);
                published_here = published_here || step.published_here;
            }
        }
        // No message passes through a task twice, so no chain needs more rounds than there are tasks.
        if (!published_here || round >= tasks.size()) return;
        horizons.clear();
    }
}

void note_task_backlog(Transaction& tx, BacklogNote& note) {
    for (const TaskStatus& task : task_statuses(tx)) {
        if (!is_behind(task)) continue;
        note.peers.insert(task.target_unit);
        note.unexamined = note.unexamined || !task.problem;
    }
}

std::vector<Stall> stalled_tasks(Transaction& tx) {
    std::vector<Stall> stalls;
    for (const TaskStatus& task : task_statuses(tx))
        if (task.problem)
            stalls.push_back({.manager = tx.manager_name(),
                              .cause = *task.problem,
                              .waiting = task.lag,
                              .task = task.name});
    return stalls;
}

bool follow_through_tasks(Transaction& tx, Outgoing& outgoing) {
    for (const Task& task : all_tasks(tx)) {
        const auto logged = outgoing.horizons.find({Log::lane_of(task.log).queue, ""});
        if (task.stopped || logged == outgoing.horizons.end()) continue;
        if (task.offset < logged->second) return false;
        const Route route = route_of(tx, task);
        if (route.failure || !route.onward) continue;
        for (const Lane& lane : free_lanes(tx, route.queue().name))
            outgoing.horizons[{lane.queue, lane.tag}] = tx.store().state(lane).horizon;
    }
    return true;
}

void stop_restored_tasks(Transaction& tx) {
    for (Task& task : all_tasks(tx)) {
        const std::int64_t end = tx.store().state(Log::lane_of(task.log)).horizon;
        if (task.offset >= end) continue;
        task.stopped = true;
        task.trouble = StoredError{
            .what = fmt::format(
                "{} was restored from a backup, and offsets {} to {} may have been delivered since",
                tx.manager_name(), task.offset, end - 1),
            .cure = fmt::format(
                "See what {} has. To skip what arrived, delete the task and create it with a later "
                "--start. To send them all: qmtask start {} -m {}",
                task.definition.target_unit, shell_quoted(task.definition.name),
                shell_quoted(tx.manager_name()))};
        save_task(tx, task);
    }
}

void tidy_topics(Manager& manager) {
    Transaction tx{manager};
    end_lapsed_subscriptions(tx);
    const std::vector<std::string> logs = filled_logs(tx);
    tx.commit();
    for (const std::string& log : logs) trim_log(manager, log);
}

}  // namespace qm
