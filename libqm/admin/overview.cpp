#include "libqm/admin/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/base/wildcards.h"
#include "libqm/channels/connection.h"
#include "libqm/dead_letters/summary.h"
#include "libqm/delivery/delivery.h"
#include "libqm/jobs/job_record.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/age.h"
#include "libqm/queues/expiry.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/task.h"
#include "libqm/transport/ends.h"
#include "storage/system.h"
#include "storage/upkeep/flow.h"

namespace qm {
namespace {

std::string reroute_cure(const Overview& view, std::string_view queue) {
    return fmt::format("\nOr choose another place for them: qmreroute run {} -m {}", shell_quoted(queue),
                       shell_quoted(view.manager));
}

void add_channels(Transaction& tx, Overview& view) {
    view.channels = channel_statuses(tx);
    std::stable_partition(view.channels.begin(), view.channels.end(),
                          std::mem_fn(&ChannelStatus::has_stalled));
    for (const ChannelStatus& channel : view.channels) {
        if (!channel.has_stalled()) break;
        const auto serves_its_queue = [&](const ChannelStatus& other) {
            return other.state == ChannelState::running &&
                   other.transmission_queue == channel.transmission_queue;
        };
        // Cluster senders share a transmission queue, but none takes another's messages.
        if (!channel.trouble && channel.type != ObjectType::cluster_sender &&
            std::ranges::any_of(view.channels, serves_its_queue))
            continue;
        std::string text = fmt::format("channel {} is {}", channel.channel, to_string(channel.state));
        if (const std::uint64_t waiting = channel.backlog + channel.unacknowledged)
            text += fmt::format(", with {} waiting", counted(waiting, "message"));
        if (channel.trouble) text += ": " + channel.trouble->summary();
        view.concerns.push_back({"channel", channel.channel, std::move(text),
                                 channel.trouble
                                     ? channel.trouble->cure()
                                     : mqsc_line(view.manager, "START CHANNEL", channel.channel)});
        if (channel.trouble && channel.trouble->reason() == Reason::host_not_available && channel.backlog > 0)
            view.concerns.back().cure += reroute_cure(view, channel.transmission_queue);
    }
}

/// Returns the name of the local queue that takes the manager's dead letters, if there is one.
std::string check_deadq(Transaction& tx, Overview& view) {
    const std::string name{manager_object(tx).text("DEADQ")};
    if (name.empty()) return {};
    Delivery delivery{tx};
    const Route& route = delivery.route({name});
    if (const auto refusal = delivery.never_takes({name}, 1))
        view.concerns.push_back({"dead_letters", name,
                                 "the dead-letter queue cannot be used: " + refusal->summary(),
                                 refusal->cure()});
    return route.failure || route.onward ? std::string{} : route.queue().name;
}

void add_dead_letters(Transaction& tx, Overview& view, QueueOverview& queue, bool is_deadq) {
    const FailureCount dead = glance_at_dead_letters(tx, queue.name, is_deadq);
    if (dead.count == 0) return;
    queue.dead_letters = dead.count;
    view.oldest_dead_letter =
        view.dead_letters == 0 ? dead.oldest : std::min(view.oldest_dead_letter, dead.oldest);
    view.dead_letters += dead.count;
    view.concerns.push_back({"dead_letters", queue.name,
                             fmt::format("{} on {}", counted(dead.count, "dead letter"), queue.name),
                             "qmdlq summary -m " + shell_quoted(view.manager)});
}

/// The trouble that the operator has asked to hear of.
void note_neglect(Overview& view, const QueueOverview& queue, const OverviewOptions& options,
                  bool needs_consumer) {
    const std::string browse =
        fmt::format("qmbrowse {} -m {}", shell_quoted(queue.name), shell_quoted(view.manager));
    if (options.max_age && queue.oldest != Time{} && view.taken - queue.oldest >= *options.max_age)
        view.concerns.push_back({"queue", queue.name,
                                 fmt::format("queue {} holds a message that is {} old", queue.name,
                                             to_string(view.taken - queue.oldest)),
                                 "Check its consumers. To see what waits: " + browse});
    if (queue.consumers == 0 && !queue.transmits && needs_consumer)
        view.concerns.push_back({"queue", queue.name,
                                 fmt::format("queue {} has no consumer, and holds {}", queue.name,
                                             counted(queue.depth, "message")),
                                 "Start its consumer. To see what waits: " + browse});
}

void note_queue_concerns(Transaction& tx, Overview& view, const QueueOverview& queue) {
    if (queue.fill() >= QueueOverview::nearly_full)
        view.concerns.push_back(
            {"queue", queue.name,
             fmt::format("queue {} is {}, with {} of {} messages", queue.name,
                         queue.fill() < 1 ? "nearly full" : "full", queue.depth, queue.max_depth),
             "Check its consumers, or let it hold more: " +
                 mqsc_line(view.manager,
                           fmt::format("ALTER QLOCAL({}) MAXDEPTH({})", mqsc_quoted(queue.name),
                                       std::clamp<std::uint64_t>(10 * queue.depth, 5000, 999'999'999)))});
    if (queue.transmits && queue.depth > 0 &&
        std::ranges::count(view.channels, queue.name, &ChannelStatus::transmission_queue) == 0)
        view.concerns.push_back(
            {"queue", queue.name,
             fmt::format("transmission queue {} holds {}, and no channel serves it", queue.name,
                         counted(queue.depth, "message")),
             no_running_sender(tx, {}, {queue.name}).cure() + reroute_cure(view, queue.name)});
}

/// Damage costs the overview only the queue that has it.
void read_messages(Transaction& tx, Overview& view, QueueOverview& queue, bool is_deadq) {
    try {
        queue.depth = queue_depth(tx, queue.name);
        if (queue.depth == 0) return;
        queue.oldest = oldest_put_time(tx, queue.name);
        add_dead_letters(tx, view, queue, is_deadq);
    } catch (const storage::Failure& failure) {
        if (failure.kind() != storage::Failure::Kind::damaged) throw;
        const Error error = current_error();
        queue.depth = tx.store().depth(queue.name);
        view.concerns.push_back({"queue", queue.name,
                                 fmt::format("queue {} cannot be read: {}", queue.name, error.summary()),
                                 error.cure()});
    }
}

/// The local queues that the patterns name, themselves or by an alias. A wildcard does not stand for SYSTEM.
std::set<std::string> queues_to_be_consumed(Transaction& tx, Overview& view, const OverviewOptions& options) {
    std::set<std::string> queues;
    if (options.consumed.empty()) return queues;
    for (const Object& object : list_objects(tx, ObjectClass::queue))
        for (const std::string& pattern : options.consumed) {
            if (!matches_wildcards(pattern, object.name)) continue;
            if (object.name.starts_with("SYSTEM.") && !pattern.starts_with("SYSTEM.")) continue;
            const auto queue = object.type == ObjectType::alias_queue && object.is("TARGTYPE", "QUEUE")
                                   ? find_object(tx, ObjectClass::queue, object.text("TARGET"))
                                   : object;
            if (!queue || queue->type != ObjectType::local_queue) continue;
            view.matched_patterns.insert(pattern);
            queues.insert(queue->name);
        }
    return queues;
}

void add_queues(Transaction& tx, Overview& view, std::string_view dead_letter_queue,
                const OverviewOptions& options) {
    const OpenHandles handles{tx.manager()};
    const std::set<std::string> consumed = queues_to_be_consumed(tx, view, options);
    for (const Object& object : list_objects(tx, ObjectClass::queue)) {
        if (object.type != ObjectType::local_queue) continue;
        QueueOverview queue{.name = object.name,
                            .transmits = object.is("USAGE", "XMITQ"),
                            .max_depth = static_cast<std::uint64_t>(object.number("MAXDEPTH")),
                            .consumers = handles.inputs(object.name)};
        // Before this snapshot discards what has expired, which would look like a get.
        const QueueActivity activity = queue_activity(tx, queue.name);
        queue.last_put = activity.last_put;
        queue.last_get = activity.last_get;
        read_messages(tx, view, queue, queue.name == dead_letter_queue);
        queue.expired = expired_from(tx, queue.name);
        if (queue.depth > 0 || options.empty_system_queues || !queue.name.starts_with("SYSTEM.") ||
            queue.name == dead_letter_queue || consumed.contains(queue.name))
            view.queues.push_back(std::move(queue));
    }
    std::ranges::stable_sort(view.queues, std::greater{}, &QueueOverview::fill);
    for (const QueueOverview& queue : view.queues) {
        note_queue_concerns(tx, view, queue);
        note_neglect(view, queue, options, consumed.contains(queue.name));
    }
}

std::vector<Concern> job_concerns(Transaction& tx) {
    std::vector<Concern> concerns;
    for (const Job& job : stored_jobs(tx))
        if (job.state == JobState::interrupted)
            concerns.push_back(
                {"job", std::to_string(job.number),
                 fmt::format("job {} is interrupted, and has moved {} of {} from {}", job.number, job.moved,
                             counted(job.selected, "message"), job.source),
                 fmt::format("Finish it: {}\nOr give it up: {}", job.command("resume", tx.manager_name()),
                             job.command("undo", tx.manager_name()))});
    return concerns;
}

void add_tasks(Transaction& tx, Overview& view) {
    view.tasks = task_statuses(tx);
    std::ranges::stable_sort(view.tasks, std::greater{}, [](const TaskStatus& task) {
        return std::pair{task.problem.has_value(), task.lag};
    });
    for (const TaskStatus& task : view.tasks)
        if (task.problem)
            view.concerns.push_back({"task", task.name,
                                     fmt::format("task {} is {} behind: {}", task.name,
                                                 counted(task.lag, "message"), task.problem->summary()),
                                     task.problem->cure()});
    for (const Task& task : all_tasks(tx)) {
        if (task.newly_missed == 0) continue;
        const std::string& name = task.definition.name;
        view.concerns.push_back(
            {"task", name,
             fmt::format("task {} is stopped, and has missed {} that retention removed", name,
                         counted(task.newly_missed, "message")),
             fmt::format("qmtask start {} -m {}", shell_quoted(name), shell_quoted(view.manager))});
    }
}

/// The relay concerns only managers with channels to other hosts. One that cron runs is mostly stopped, so
/// that is trouble only if it ended on a fault.
void add_relay(const Home& home, Overview& view) {
    view.relay = relay_status(home);
    if (!view.relay || std::ranges::none_of(view.channels, [&](const ChannelStatus& channel) {
            return !channel.peer.empty() && !home.has(channel.peer);
        }))
        return;
    const std::string text = fmt::format("the relay is {}", to_string(view.relay->state));
    if (view.relay->state == RelayState::silent) {
        view.concerns.push_back(
            {"relay", "", text, "Its process is alive and reports nothing. Restart qmrelay."});
    } else if (const auto& trouble = view.relay->report.trouble) {
        view.concerns.push_back({"relay", "", fmt::format("{}: {}", text, trouble->what), trouble->cure});
    }
}

Overview overview_of(const Home& home, const std::string& name, const OverviewOptions& options) {
    Manager manager{home, name, Manager::Need::any_state};
    catch_up_with_expiry(manager);
    Snapshot tx = Connection{manager}.read();
    require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    Overview view{
        name,
        tx.identity().status == ManagerStatus::running ? Overview::State::running : Overview::State::ended,
        tx.now(), storage::file_status(manager.store().database_path()).value_or(storage::FileStatus{}).size};
    add_channels(tx, view);
    const std::string dead_letter_queue = check_deadq(tx, view);
    add_queues(tx, view, dead_letter_queue, options);
    add_tasks(tx, view);
    std::ranges::move(job_concerns(tx), std::back_inserter(view.concerns));
    tx.commit();
    add_relay(home, view);

    auto flows = storage::queue_flows(manager.store());
    for (QueueOverview& queue : view.queues) {
        queue.in = flows[queue.name].in;
        queue.out = flows[queue.name].out;
    }
    return view;
}

}  // namespace

std::vector<Concern> job_concerns(Manager& manager) {
    Snapshot tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    return job_concerns(tx);
}

std::string_view to_string(Overview::State state) {
    constexpr std::array<std::string_view, 3> words{"running", "ended", "unreadable"};
    return words.at(static_cast<std::size_t>(state));
}

std::vector<Overview> overviews(const Home& home, const std::string& manager,
                                const OverviewOptions& options) {
    if (!manager.empty()) return {overview_of(home, manager, options)};
    std::vector<Overview> views;
    for (const std::string& name : home.managers()) {
        try {
            views.push_back(overview_of(home, name, options));
        } catch (const std::exception&) {
            const Error error = current_error();
            if (!home.has(name)) continue;  // It was deleted after it was listed.
            views.push_back({.manager = name,
                             .taken = storage::system().now(),
                             .concerns = {{"manager", name, error.summary(), error.cure()}}});
        }
    }
    std::stable_partition(views.begin(), views.end(),
                          [](const Overview& view) { return !view.concerns.empty(); });
    return views;
}

}  // namespace qm
