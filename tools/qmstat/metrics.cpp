#include <algorithm>

#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/qmstat/views.h"

namespace qm::cli {
namespace {

std::string label(std::string_view name, std::string_view value) {
    std::string text = fmt::format("{}=\"", name);
    for (const char letter : printable(value)) {
        if (letter == '\\' || letter == '"') text += '\\';
        text += letter;
    }
    return text + '"';
}

/// Gathers samples, since those of one metric must stand together.
class Metrics {
public:
    /// A name that ends in _total is a counter's.
    void add(std::string_view name, std::string_view help, const std::string& labels, auto value) {
        auto family = std::ranges::find(families_, name, &Family::name);
        if (family == families_.end())
            family = families_.insert(
                family, {name, fmt::format("# HELP qmkit_{0} {1}\n# TYPE qmkit_{0} {2}\n", name, help,
                                           name.ends_with("_total") ? "counter" : "gauge")});
        family->text +=
            fmt::format("qmkit_{}{} {}\n", name, labels.empty() ? "" : "{" + labels + "}", +value);
    }
    void print() const {
        for (const Family& family : families_) write(family.text);
    }

private:
    struct Family {
        std::string_view name;
        std::string text;
    };
    std::vector<Family> families_;
};

void add_metrics(Metrics& metrics, const Overview& view) {
    const auto seconds = [&](Time time) { return std::chrono::duration<double>{age_in(view, time)}.count(); };
    const std::string manager = label("qmgr", view.manager);
    metrics.add("manager_up", "1 if the manager is running and can be read.", manager,
                view.state == Overview::State::running);
    metrics.add("manager_troubles", "Things that need an operator.", manager, view.concerns.size());
    if (view.state == Overview::State::unreadable) return;
    metrics.add("store_bytes", "The size of the store's database.", manager, view.store_bytes);
    metrics.add("dead_letters", "Unresolved messages, on whichever queue they lie.", manager,
                view.dead_letters);
    metrics.add("dead_letter_oldest_age_seconds", "The time since the oldest of them failed.", manager,
                seconds(view.oldest_dead_letter));
    for (const QueueOverview& queue : view.queues) {
        const std::string labels = manager + "," + label("queue", queue.name);
        metrics.add("queue_depth", "Messages on the queue.", labels, queue.depth);
        metrics.add("queue_max_depth", "The queue's MAXDEPTH.", labels, queue.max_depth);
        metrics.add("queue_oldest_age_seconds", "The time since the oldest message was put.", labels,
                    seconds(queue.oldest));
        metrics.add("queue_in_total", "Messages that have reached the queue.", labels, queue.in);
        metrics.add("queue_out_total", "Messages that have left the queue.", labels, queue.out);
        metrics.add("queue_expired_total", "Messages that have expired on the queue.", labels, queue.expired);
        metrics.add("queue_dead_letters", "Unresolved messages on the queue.", labels, queue.dead_letters);
        metrics.add("queue_consumers", "Handles that are open to get from the queue.", labels,
                    queue.consumers);
        if (queue.last_put != Time{})
            metrics.add("queue_last_put_age_seconds", "The time since the last put.", labels,
                        seconds(queue.last_put));
        if (queue.last_get != Time{})
            metrics.add("queue_last_get_age_seconds", "The time since the last get.", labels,
                        seconds(queue.last_get));
    }
    for (const ChannelStatus& channel : view.channels) {
        // A cluster channel's name may be that of several senders and of a receiver.
        const std::string labels =
            fmt::format("{},{},{},{}", manager, label("channel", channel.channel),
                        label("end", channel.transmission_queue.empty() ? "receiver" : "sender"),
                        label("peer", channel.peer));
        metrics.add("channel_running", "1 if the channel is RUNNING.", labels,
                    channel.state == ChannelState::running);
        metrics.add("channel_stalled", "1 if the channel has met trouble that has not passed.", labels,
                    channel.trouble.has_value());
        metrics.add("channel_backlog", "Messages not yet sent.", labels, channel.backlog);
        metrics.add("channel_unacknowledged", "Messages sent and not yet acknowledged.", labels,
                    channel.unacknowledged);
        metrics.add("channel_oldest_age_seconds", "The time since the first waiting message was put.", labels,
                    seconds(channel.oldest));
        metrics.add("channel_messages_total", "Messages that have crossed the channel.", labels,
                    channel.messages);
        metrics.add("channel_expired_total", "Messages that expired at this end of the channel.", labels,
                    channel.expired);
    }
    for (const TaskStatus& task : view.tasks) {
        const std::string labels = manager + "," + label("task", task.name);
        metrics.add("task_running", "1 if the routing task is running without trouble.", labels,
                    task.state == TaskState::running && !task.problem);
        metrics.add("task_lag", "Messages that the routing task has yet to hand over.", labels, task.lag);
        metrics.add("task_missed_total", "Messages that retention removed while the task was stopped.",
                    labels, task.missed);
    }
}

void add_relay_metrics(Metrics& metrics, const Overview& view, const RelayStatus& relay) {
    metrics.add("relay_running", "1 if the relay is RUNNING.", "", relay.state == RelayState::running);
    metrics.add("relay_last_seen_age_seconds", "The time since the relay last reported.", "",
                std::chrono::duration<double>{age_in(view, relay.report.time)}.count());
    metrics.add("relay_files_sent_total", "Spool files that the relay has sent since it started.", "",
                relay.report.sent);
    metrics.add("relay_files_received_total", "Spool files that the relay has received since it started.", "",
                relay.report.received);
}

}  // namespace

void print_metrics(Overviews views) {
    Metrics metrics;
    for (const Overview& view : views) add_metrics(metrics, view);
    if (const Overview* view = view_with_relay(views)) add_relay_metrics(metrics, *view, view->relay.value());
    metrics.print();
}

}  // namespace qm::cli
