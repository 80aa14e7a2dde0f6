#include "libqm/admin/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/dead_letters/summary.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/age.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/task.h"
#include "storage/system.h"
#include "storage/upkeep/flow.h"

namespace qm {
namespace {

constexpr std::uint64_t batches_to_glance_at = 100;

bool has_stalled(const ChannelStatus& channel) {
    return channel.trouble ||
           (channel.state != ChannelState::running && channel.backlog + channel.unacknowledged > 0);
}

void add_channels(Transaction& tx, Overview& view) {
    view.channels = channel_statuses(tx);
    std::stable_partition(view.channels.begin(), view.channels.end(), has_stalled);
    for (const ChannelStatus& channel : view.channels) {
        if (!has_stalled(channel)) break;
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
        view.concerns.push_back(
            {"channel", channel.channel, std::move(text),
             channel.trouble
                 ? channel.trouble->cure()
                 : mqsc_line(view.manager, fmt::format("START CHANNEL({})", mqsc_quoted(channel.channel)))});
    }
}

/// Returns the name of the local queue that takes the manager's dead letters, if there is one.
std::string add_dead_letters(Transaction& tx, Overview& view) {
    const std::string name{manager_object(tx).text("DEADQ")};
    if (name.empty()) return {};
    const Route route = resolve(tx, {name});
    if (route.failure)
        view.concerns.push_back({"dead_letters", name,
                                 "the dead-letter queue cannot be used: " + route.failure->summary(),
                                 route.failure->cure()});
    if (route.failure || route.onward) return {};
    const std::string& queue = route.queue().name;
    const FailureCount dead = glance_at_dead_letters(tx, queue);
    view.dead_letters = dead.count;
    view.oldest_dead_letter = dead.oldest;
    if (dead.count > 0)
        view.concerns.push_back({"dead_letters", queue,
                                 fmt::format("{} on {}", counted(dead.count, "dead letter"), queue),
                                 "qmdlq summary -m " + shell_quoted(view.manager)});
    return queue;
}

void note_queue_concerns(Overview& view, const QueueOverview& queue) {
    if (queue.fill() >= QueueOverview::nearly_full)
        view.concerns.push_back(
            {"queue", queue.name,
             fmt::format("queue {} is {}, with {} of {} messages", queue.name,
                         queue.fill() < 1 ? "nearly full" : "full", queue.depth, queue.max_depth),
             "Check its consumers, or raise its MAXDEPTH."});
    if (queue.transmits && queue.depth > 0 &&
        std::ranges::count(view.channels, queue.name, &ChannelStatus::transmission_queue) == 0)
        view.concerns.push_back(
            {"queue", queue.name,
             fmt::format("transmission queue {} holds {}, and no channel serves it", queue.name,
                         counted(queue.depth, "message")),
             "Define and start a sender channel, or send them elsewhere with qmreroute."});
}

void add_queues(Transaction& tx, Overview& view, std::string_view dead_letter_queue,
                SystemQueues system_queues) {
    for (const Object& queue : list_objects(tx, ObjectClass::queue)) {
        if (queue.type != ObjectType::local_queue) continue;
        const std::uint64_t depth = queue_depth(tx, queue.name);
        if (depth == 0 && system_queues == SystemQueues::in_use && queue.name.starts_with("SYSTEM.") &&
            queue.name != dead_letter_queue)
            continue;
        view.queues.push_back({queue.name, queue.is("USAGE", "XMITQ"), depth,
                               static_cast<std::uint64_t>(queue.number("MAXDEPTH")),
                               oldest_put_time(tx, queue.name, batches_to_glance_at)});
    }
    std::ranges::stable_sort(view.queues, std::greater{}, &QueueOverview::fill);
    for (const QueueOverview& queue : view.queues) note_queue_concerns(view, queue);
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

Overview overview_of(const Home& home, const std::string& name, SystemQueues system_queues) {
    Manager manager{home, name, Manager::Need::any_state};
    Snapshot tx = Connection{manager}.read();
    require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    Overview view{
        name,
        tx.identity().status == ManagerStatus::running ? Overview::State::running : Overview::State::ended,
        tx.now(), storage::file_status(manager.store().database_path()).value_or(storage::FileStatus{}).size};
    add_channels(tx, view);
    const std::string dead_letter_queue = add_dead_letters(tx, view);
    add_queues(tx, view, dead_letter_queue, system_queues);
    add_tasks(tx, view);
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

std::string_view to_string(Overview::State state) {
    constexpr std::array<std::string_view, 3> words{"running", "ended", "unreadable"};
    return words.at(static_cast<std::size_t>(state));
}

std::vector<Overview> overviews(const Home& home, const std::string& manager, SystemQueues system_queues) {
    if (!manager.empty()) return {overview_of(home, manager, system_queues)};
    std::vector<Overview> views;
    for (const std::string& name : home.managers()) {
        try {
            views.push_back(overview_of(home, name, system_queues));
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
