#include "tools/qmtrace/views.h"

#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

namespace qm::cli {
namespace {

void print_cause(const Error& cause, std::size_t indent) {
    for (const std::string& line : split(cause.summary() + "\n" + cause.cure(), '\n'))
        if (!line.empty()) println("{:{}}{}", "", indent, printable(line));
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

void print_sighting(const Sighting& sighting) {
    using enum Sighting::State;
    std::string line =
        fmt::format("{} is on {} on {}", to_hex(sighting.id), sighting.queue, sighting.manager);
    if (sighting.state == waiting)
        line += sighting.channel.empty() ? ", waiting" : ", waiting for channel " + sighting.channel;
    if (sighting.state == in_flight) line += ", sent and not yet acknowledged on channel " + sighting.channel;
    if (sighting.state == dead_lettered || sighting.state == archived)
        line += sighting.state == archived ? ", archived" : ", dead-lettered";
    if (sighting.destination) line += ", addressed to " + to_string(*sighting.destination);
    println("{}", printable(line));
    if (sighting.cause) print_cause(*sighting.cause, 2);
}

void print_sighting_json(const Sighting& sighting) {
    JsonLine json;
    json.text("id", to_hex(sighting.id)).text("qmgr", sighting.manager).text("queue", sighting.queue);
    json.text("state", to_string(sighting.state));
    if (!sighting.channel.empty()) json.text("channel", sighting.channel);
    if (sighting.destination)
        json.text("dest_queue", sighting.destination->queue).text("dest_qmgr", sighting.destination->manager);
    add_cause(json, sighting.cause);
    json.print();
}

}  // namespace qm::cli
