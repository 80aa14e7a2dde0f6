#include "tools/qmreroute/plan_view.h"

#include "libqm/base/text.h"
#include "tools/common/job_view.h"
#include "tools/common/output.h"
#include "tools/common/screen.h"
#include "tools/common/terminal.h"

namespace qm::cli {
namespace {

/// One labelled entry. Further lines of the text line up under its first.
void entry(std::string_view label, std::string_view text, Colour colour = Colour::bold) {
    constexpr std::size_t indent = 13;
    if (text.ends_with('\n')) text.remove_suffix(1);
    if (text.empty()) return;
    for (const std::string& line : screen_lines(text, indent))
        println("{}{}", painted(fmt::format("{:<{}}", std::exchange(label, ""), indent), colour), line);
}

std::string_view header_fate(Strip strip) {
    switch (strip) {
        case Strip::all: return "transmission and dead-letter headers come off";
        case Strip::xqh: return "transmission headers come off; dead-letter headers stay";
        case Strip::dlh: return "dead-letter headers come off; transmission headers stay";
        case Strip::none: return "all stay";
    }
    return {};
}

void print_unmoved(const UnmovedMessages& those) {
    entry("Would stay",
          fmt::format("{}: {}\n{}", counted(those.count, "message"), those.error().summary(), those.cure),
          Colour::red);
}

void print_changes(const Way& way, bool kept) {
    if (!way.objects) return;
    entry("Borrows", fmt::format("{}, {} and {}, which are {}", way.objects->remote_queue,
                                 way.objects->channel, way.objects->transmission_queue,
                                 kept ? "left as changed" : "put back once the messages are acknowledged"));
    std::string lines;
    for (const Change& change : way.changes)
        lines += fmt::format("{0}({1}) {2}({3}) -> {2}({4})\n", change.type, change.name, change.attribute,
                             change.before, change.after);
    entry("Changes", lines.empty() ? "none" : lines, Colour::yellow);
}

void print_group(const Group& group, const RerouteOptions& options) {
    const RoutePrediction& prediction = group.way.prediction;
    write("\n");
    entry("Destination", fmt::format("{}: {}", to_string(prediction.destination),
                                     counted(group.message_count.messages, "message")));
    std::string route;
    for (const Waypoint& waypoint : prediction.waypoints)
        route += fmt::format("{}: {}\n", waypoint.manager, waypoint.text);
    entry("Route", route);
    if (!prediction.failure) print_changes(group.way, options.keep_definitions);
    if (!prediction.failure) entry("Unverified", prediction.unverified, Colour::yellow);
    if (prediction.stall && !prediction.failure)
        entry("Would wait", fmt::format("{}\n{}", prediction.stall->summary(), prediction.stall->cure()),
              Colour::yellow);
    for (const UnmovedMessages& those : group.unmoved) print_unmoved(those);
}

void print_rights(const Plan& plan, std::string_view manager) {
    std::string needed;
    for (const RequiredAuthority& need : plan.rights) needed += to_string(need) + "\n";
    entry("Rights", needed);
    std::string missing;
    for (const RequiredAuthority& need : plan.missing_rights) missing += grant_line(manager, need) + "\n";
    entry("You lack", missing, Colour::red);
}

void add_group(JsonLine& json, const Group& group) {
    const RoutePrediction& prediction = group.way.prediction;
    json.begin_object().text("destination", to_string(prediction.destination));
    json.number("selected", group.message_count.messages).number("moving", group.moving).begin_array("route");
    for (const Waypoint& waypoint : prediction.waypoints)
        json.begin_object().text("manager", waypoint.manager).text("step", waypoint.text).end_object();
    json.end_array().boolean("verified", prediction.unverified.empty() && !prediction.failure);
    if (prediction.stall) json.text("stall", prediction.stall->summary());
    json.begin_array("changes");
    for (const Change& change : group.way.changes) {
        json.begin_object()
            .text("type", change.type)
            .text("name", change.name)
            .text("attribute", change.attribute);
        json.text("before", change.before).text("after", change.after).end_object();
    }
    json.end_array().end_object();
}

}  // namespace

void print_plan(const Plan& plan, std::string_view manager, std::string_view command) {
    const SelectionCount& selection_count = plan.selection_count;
    const RerouteOptions& options = plan.request.options;
    entry("Source",
          fmt::format("{} on {}, depth {}", selection_count.source, manager, selection_count.depth));
    entry("Selected", fmt::format("{}, to be {}", counted(selection_count.selected, "message"),
                                  options.copy ? "copied" : "moved"));
    if (plan.selection_count.missing_ids > 0)
        entry("Not found", counted(plan.selection_count.missing_ids, "id"), Colour::red);
    if (selection_count.in_flight > 0)
        entry("In flight", fmt::format("{} of them, to be recalled first", selection_count.in_flight));
    entry("Headers", header_fate(options.strip));
    if (options.messages_an_hour > 0) entry("Rate", fmt::format("{:g} a second", options.rate()));
    for (const std::string& channel : plan.held_channels)
        entry("Stops", fmt::format("channel {}, until the job ends", channel), Colour::yellow);
    for (const Group& group : plan.groups) print_group(group, options);
    write("\n");
    if (plan.placeless) print_unmoved(*plan.placeless);
    for (const std::string& text : plan.notes) entry("Note", text, Colour::yellow);
    if (plan.proposal)
        entry("Proposal",
              "No route is in place, and only the objects above could make one. The command names them.",
              Colour::yellow);
    print_rights(plan, manager);
    if (!plan.refusal) entry("Command", command);
}

void print_plan_as_json(const Plan& plan, std::string_view manager, std::string_view command) {
    const SelectionCount& selection_count = plan.selection_count;
    JsonLine json;
    json.text("manager", manager)
        .text("source", selection_count.source)
        .number("depth", selection_count.depth);
    json.number("selected", selection_count.selected).number("in_flight", selection_count.in_flight);
    json.number("moving", plan.refusal ? 0 : plan.moving()).begin_array("destinations");
    for (const Group& group : plan.groups) add_group(json, group);
    json.end_array();
    add_unmoved(json, plan.unmoved());
    const auto add_texts = [&](std::string_view key, const auto& items, const auto& text_of) {
        json.begin_array(key);
        for (const auto& item : items) json.text({}, text_of(item));
        json.end_array();
    };
    add_texts("stops_channels", plan.held_channels, std::identity{});
    add_texts("rights", plan.rights, [](const RequiredAuthority& need) { return to_string(need); });
    add_texts("missing_rights", plan.missing_rights,
              [&](const RequiredAuthority& need) { return grant_line(manager, need); });
    add_texts("notes", plan.notes, std::identity{});
    if (const auto& objects = plan.proposal) {
        json.begin_object("proposal")
            .text("remote_queue", objects->remote_queue)
            .text("channel", objects->channel);
        json.text("xmitq", objects->transmission_queue).end_object();
    }
    plan.refusal ? json.text("refusal", plan.refusal->summary()) : json.text("command", command);
    json.print();
}

}  // namespace qm::cli
