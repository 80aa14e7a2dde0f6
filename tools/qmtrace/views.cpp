#include "tools/qmtrace/views.h"

#include "libqm/base/text.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/common/screen.h"
#include "tools/common/terminal.h"

namespace qm::cli {
namespace {

void print_cause(const Error& cause, std::size_t indent) {
    for (const std::string& line : screen_lines(cause.summary() + "\n" + cause.cure(), indent))
        if (!line.empty()) println("{:{}}{}", "", indent, line);
}

std::string event_text(const StoryEvent& event) {
    if (event.reason)
        return fmt::format("{} for {}: {}", event.action == "fail" ? "failed" : "refused",
                           to_string(event.destination), to_string(*event.reason));
    std::string text = event.action;
    if (!event.place.queue.empty()) text += " on " + to_string(event.place);
    // The user of an expiry only happened to be the first to look.
    if (!event.user.empty() && event.action != "expire")
        text += fmt::format(" by {} with {}", event.user, event.program);
    if (!event.detail.empty() && event.action != "edit") text += ": " + event.detail;
    return event.selection.empty() ? text : fmt::format("{} ({})", text, event.selection);
}

/// A message that has only been put has no story to tell.
void print_story(const Story& story) {
    if (story.size() == 1 && story.front().action == "put") return;
    for (const StoryEvent& event : story) {
        const Table::Cell time = time_cell(event.time);
        std::string lead = event.time == Time{} ? "-" : screen_size() ? time.brief : time.text;
        for (const std::string& line : screen_lines(event_text(event), lead.size() + 4)) {
            println("  {}  {}", painted(lead, Colour::dim),
                    painted(line, event.reason ? Colour::red : Colour::none));
            lead.assign(lead.size(), ' ');
        }
    }
}

JsonLine& add_story(JsonLine& json, const Story& story) {
    json.begin_array("story");
    for (const StoryEvent& event : story) {
        json.begin_object().time("time", event.time).text("action", event.action);
        if (event.reason) {
            json.number("reason", static_cast<int>(*event.reason));
            json.text("dest_queue", event.destination.queue).text("dest_qmgr", event.destination.manager);
        } else {
            json.text("user", event.user).text("command", event.program);
        }
        if (!event.place.queue.empty())
            json.text("qmgr", event.place.manager)
                .text("queue", event.place.queue)
                .text("selection", event.selection);
        json.text("detail", event.detail).end_object();
    }
    return json.end_array();
}

void add_cause(JsonLine& json, const std::optional<Error>& cause) {
    if (!cause) return;
    const ReasonInfo* info = find_reason(cause->reason());
    json.number("reason", static_cast<int>(cause->reason()))
        .text("reason_name", info != nullptr ? info->name : "");
    json.text("cause", cause->what()).text("cure", cause->cure());
}

Colour colour_of(const TraceEvent& event) {
    using enum TraceEvent::Kind;
    if (event.breaks()) return Colour::red;
    if (event.kind == warning || event.kind == unverified) return Colour::yellow;
    if (event.kind == ruled_out) return Colour::dim;
    return event.kind == delivered ? Colour::green : Colour::none;
}

}  // namespace

void print_trace(const std::vector<TraceEvent>& events) {
    for (const TraceEvent& event : events) {
        const std::size_t indent = 4 * event.level;
        const std::string text = painted(printable(event.text), colour_of(event));
        if (event.kind == TraceEvent::Kind::open) {
            println("{:{}}{} {}", "", indent, painted(event.manager, Colour::bold), text);
        } else if (event.kind == TraceEvent::Kind::channel) {
            println("{:{}}-> {}", "", indent, text);
        } else if (event.ends()) {
            println("{:{}}  => {}{}", "", indent, text,
                    event.next && event.level > 0 ? " (the next message)" : "");
        } else {
            println("{:{}}  {}", "", indent, text);
        }
        if (event.cause) print_cause(*event.cause, indent + 5);
    }
}

void print_trace_json(const std::vector<TraceEvent>& events) {
    JsonLine json;
    for (const TraceEvent& event : events) {
        json.text("event", to_string(event.kind)).number("level", event.level).text("qmgr", event.manager);
        json.text("object", event.object).text("text", event.text);
        json.boolean("next", event.next).boolean("end", event.ends());
        add_cause(json, event.cause);
        json.print();
    }
}

void print_sighting(const Sighting& sighting, const Story& story) {
    using enum Sighting::State;
    std::string line =
        fmt::format("{} is on {} on {}", to_hex(sighting.id), sighting.queue, sighting.manager);
    if (sighting.state == waiting)
        line += sighting.channel.empty() ? ", waiting" : ", waiting for channel " + sighting.channel;
    if (sighting.state == in_flight) line += ", sent and not yet acknowledged on channel " + sighting.channel;
    if (sighting.state == dead_lettered || sighting.state == archived)
        line += sighting.state == archived ? ", archived" : ", dead-lettered";
    if (sighting.destination) line += ", addressed to " + to_string(*sighting.destination);
    for (const std::string& part : screen_lines(line, 0)) println("{}", part);
    if (sighting.cause) print_cause(*sighting.cause, 2);
    print_story(story);
}

void print_gone(const MessageId& id, const Story& story) {
    println("{} is on no queue now", to_hex(id));
    print_story(story);
}

void print_gone_json(const MessageId& id, const Story& story) {
    JsonLine json;
    add_story(json.text("id", to_hex(id)).text("state", "gone"), story).print();
}

void print_sighting_json(const Sighting& sighting, const Story& story) {
    JsonLine json;
    json.text("id", to_hex(sighting.id)).text("qmgr", sighting.manager).text("queue", sighting.queue);
    json.text("state", to_string(sighting.state));
    if (!sighting.channel.empty()) json.text("channel", sighting.channel);
    if (sighting.destination)
        json.text("dest_queue", sighting.destination->queue).text("dest_qmgr", sighting.destination->manager);
    add_cause(json, sighting.cause);
    add_story(json, story).print();
}

}  // namespace qm::cli
