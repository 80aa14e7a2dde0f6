#include "tools/qmchannel/status_view.h"

#include <algorithm>

#include "libqm/admin/overview.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/objects/types.h"
#include "libqm/relay/heartbeat.h"
#include "libqm/transport/status.h"
#include "tools/common/channel_table.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/common/relay_json.h"
#include "tools/common/screen.h"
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
        .number("expired", status.expired)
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

void print_trouble(const std::string& what, const std::string& cure) {
    write("\n");
    for (const std::string& line : screen_lines(fmt::format("{}\n{}", what, cure), 0)) println("{}", line);
}

void warn_of_set_aside(const Home& home, const std::string& manager) {
    const std::vector<SetAsideFile> files = set_aside_files(home, manager);
    if (files.empty()) return;
    std::string text =
        fmt::format("{} has set aside {} in {}. The latest:", manager, counted(files.size(), "spool file"),
                    std::filesystem::path{files.back().path}.parent_path().native());
    for (const SetAsideFile& file : std::span{files}.last(std::min(files.size(), set_aside_shown)))
        text += fmt::format("\n{} ago, {}", age_text(file.time), file.reason);
    warn(text);
}

}  // namespace

int show_channel_status(const ManagerOption& chosen, bool json) {
    const std::optional<RelayStatus> relay = relay_status(Home::from_environment());
    Table table{channel_columns(chosen.all())};
    std::vector<std::pair<std::string, std::string>> troubles;
    std::vector<std::string> managers;
    bool stalled = false, any = false;
    const bool complete = chosen.for_each([&](Manager& manager) {
        Connection{manager}.receive();
        const std::string prefix = chosen.all() ? manager.name() + ": " : "";
        for (const ChannelStatus& status : channel_statuses(manager)) {
            any = true;
            json ? print_channel_json(manager, status, relay)
                 : table.add(channel_row(manager.name(), status, chosen.all()));
            if (!status.trouble) continue;
            stalled = true;
            troubles.emplace_back(fmt::format("{}{}: {}", prefix, status.channel, status.trouble->summary()),
                                  status.trouble->cure());
        }
        for (const Concern& job : job_concerns(manager)) {
            stalled = true;
            json ? warn(fmt::format("{}{}\n{}", prefix, job.text, job.cure))
                 : void(troubles.emplace_back(prefix + job.text, job.cure));
        }
        managers.push_back(manager.name());
    });
    table.print();
    if (!json) {
        for (const auto& [what, cure] : troubles) print_trouble(what, cure);
        if (relay && any) write("\n");
        if (relay) print_relay(*relay);
    }
    flush();
    for (const std::string& manager : managers) warn_of_set_aside(Home::from_environment(), manager);
    if (stalled) return status(Exit::try_later);
    return status(complete ? Exit::done : Exit::partly_done);
}

}  // namespace qm::cli
