#include "tools/common/json.h"

#include "libqm/objects/types.h"
#include "tools/common/relay_json.h"
#include "tools/qmstat/views.h"

namespace qm::cli {

void print_overview_json(Overviews views) {
    JsonLine json;
    for (const Overview& view : views) {
        const auto start = [&](std::string_view type, std::string_view name) -> JsonLine& {
            return json.text("type", type).text("qmgr", view.manager).text("name", name);
        };
        for (const Concern& concern : view.concerns)
            start("trouble", concern.object)
                .text("kind", concern.kind)
                .text("text", concern.text)
                .text("cure", concern.cure)
                .print();
        start("manager", view.manager).text("state", to_string(view.state)).time("time", view.taken);
        if (view.state != Overview::State::unreadable)
            json.number("store_bytes", view.store_bytes)
                .number("dead_letters", view.dead_letters)
                .time("oldest_dead_letter", view.oldest_dead_letter);
        json.print();
        for (const QueueOverview& queue : view.queues) {
            start("queue", queue.name).boolean("xmitq", queue.transmits).number("depth", queue.depth);
            json.number("max_depth", queue.max_depth).time("oldest", queue.oldest);
            json.number("in", queue.in).number("out", queue.out).number("consumers", queue.consumers);
            json.time("last_put", queue.last_put).time("last_get", queue.last_get);
            json.number("expired", queue.expired).number("dead_letters", queue.dead_letters).print();
        }
        for (const ChannelStatus& channel : view.channels) {
            start("channel", channel.channel).text("chltype", type_info(channel.type).word);
            json.text("state", to_string(channel.state)).text("peer", channel.peer);
            json.number("backlog", channel.backlog).number("unacknowledged", channel.unacknowledged);
            json.time("oldest", channel.oldest)
                .number("messages", channel.messages)
                .number("expired", channel.expired)
                .print();
        }
        for (const TaskStatus& task : view.tasks)
            start("task", task.name)
                .text("state", to_string(task.state))
                .number("offset", task.offset)
                .number("lag", task.lag)
                .number("missed", task.missed)
                .print();
    }
    if (const Overview* view = view_with_relay(views))
        add_relay_fields(json.text("type", "relay").text("qmgr", "").text("name", ""), view->relay.value())
            .print();
}

}  // namespace qm::cli
