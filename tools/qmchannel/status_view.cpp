#include "tools/qmchannel/status_view.h"

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/objects/types.h"
#include "libqm/relay/heartbeat.h"
#include "libqm/transport/status.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/common/relay_json.h"
#include "tools/common/table.h"

namespace qm::cli {
namespace {

constexpr std::size_t set_aside_shown = 3;

void print_relay(const RelayStatus& relay) {
    const RelayReport& report = relay.report;
    const bool connected = relay.state != RelayState::stopped && !report.server.empty();
    write_content(fmt::format("Relay: {}{}, last seen {} ago; sent {}, received {}\n", to_string(relay.state),
                              connected ? " through " + report.server : "", age_text(report.time),
                              counted(report.sent, "file"), report.received));
    if (report.trouble) write_content(fmt::format("{}\n{}\n", report.trouble->what, report.trouble->cure));
}

void print_channel_json(const Manager& manager, const ChannelStatus& status,
                        const std::optional<RelayStatus>& relay) {
    JsonLine json;
    json.text("qmgr", manager.name())
        .text("channel", status.channel)
        .text("type", type_info(status.type).word)
        .text("state", to_string(status.state))
        .text("peer", status.peer)
        .text("conname", status.connection)
        .text("xmitq", status.transmission_queue)
        .number("backlog", status.backlog)
        .number("unacknowledged", status.unacknowledged)
        .time("oldest", status.oldest)
        .number("messages", status.messages)
        .time("last_message", status.last_message);
    if (relay) add_relay_fields(json.begin_object("relay"), *relay).end_object();
    if (!status.trouble) return json.null("error").print();
    json.begin_object("error")
        .number("reason", static_cast<std::int32_t>(status.trouble->reason()))
        .text("text", status.trouble->summary())
        .text("cure", status.trouble->cure())
        .end_object()
        .print();
}

void print_channel_table(const std::vector<ChannelStatus>& statuses) {
    constexpr auto right = Table::Align::right;
    Table table{{{"CHANNEL"},
                 {"TYPE"},
                 {"STATE"},
                 {"PEER"},
                 {"XMITQ"},
                 {"BACKLOG", right},
                 {"UNACKNOWLEDGED", right},
                 {"OLDEST", right},
                 {"MESSAGES", right}}};
    for (const ChannelStatus& status : statuses) {
        const bool sends = !status.transmission_queue.empty();
        const Colour colour = status.trouble                          ? Colour::red
                              : status.state == ChannelState::running ? Colour::green
                                                                      : Colour::none;
        table.add({status.channel,
                   std::string{type_info(status.type).word},
                   {std::string{to_string(status.state)}, colour},
                   status.peer,
                   status.transmission_queue,
                   sends ? std::to_string(status.backlog) : "",
                   sends ? std::to_string(status.unacknowledged) : "",
                   age_text(status.oldest),
                   std::to_string(status.messages)});
    }
    table.print();
    for (const ChannelStatus& status : statuses) {
        if (!status.trouble) continue;
        // A receiver's words come from another host.
        write_content(
            fmt::format("\n{}: {}\n{}\n", status.channel, status.trouble->summary(), status.trouble->cure()));
    }
}

void warn_of_set_aside(const Manager& manager) {
    const std::vector<SetAsideFile> files = set_aside_files(manager.home(), manager.name());
    if (files.empty()) return;
    std::string text = fmt::format("{} has set aside {} in {}. The latest:", manager.name(),
                                   counted(files.size(), "spool file"),
                                   std::filesystem::path{files.back().path}.parent_path().native());
    for (const SetAsideFile& file : std::span{files}.last(std::min(files.size(), set_aside_shown)))
        text += fmt::format("\n{} ago, {}", age_text(file.time), file.reason);
    warn(text);
}

}  // namespace

bool show_channel_status(Manager& manager, bool json) {
    const std::vector<ChannelStatus> statuses = channel_statuses(manager);
    const std::optional<RelayStatus> relay = relay_status(manager.home());
    if (json) {
        for (const ChannelStatus& status : statuses) print_channel_json(manager, status, relay);
    } else {
        print_channel_table(statuses);
        if (relay && !statuses.empty()) write("\n");
        if (relay) print_relay(*relay);
    }
    flush();
    warn_of_set_aside(manager);
    return std::ranges::any_of(statuses,
                               [](const ChannelStatus& status) { return status.trouble.has_value(); });
}

}  // namespace qm::cli
