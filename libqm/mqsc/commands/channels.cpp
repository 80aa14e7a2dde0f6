// The operator's verbs for a channel, and its status.

#include <fmt/format.h>

#include "libqm/define/channel_control.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/handles.h"
#include "libqm/objects/table/rows.h"
#include "libqm/objects/types.h"
#include "libqm/transport/cluster_senders.h"
#include "libqm/transport/status.h"

namespace qm::mqsc {
namespace {

constexpr Amq channel_started{"AMQ8018I", "Start IBM MQ channel accepted."};
constexpr Amq channel_stopped{"AMQ8019I", "Stop IBM MQ channel accepted."};
constexpr Amq channel_pinged{"AMQ8020I", "Ping IBM MQ channel complete."};
constexpr Amq channel_reset{"AMQ8023I", "IBM MQ channel reset."};
constexpr Amq channel_resolved{"AMQ8025I", "IBM MQ channel resolved."};
constexpr Amq unknown_channel{"AMQ8227E", "Channel {} not found."};
constexpr Amq channel_status_heading{"AMQ8417I", "Display Channel Status details."};
constexpr Amq no_channel_status{"AMQ8420I", "Channel Status not found."};
constexpr Amq channel_in_use{"AMQ9514E", "Channel '{}' is in use."};
constexpr Amq channel_not_active{"AMQ9533W", "Channel '{}' is not currently active."};

/// IBM's message for what keeps a channel from running.
Amq channel_trouble(Reason reason) {
    switch (reason) {
        case Reason::not_authorized: return amq::not_authorized;
        case Reason::object_in_use: return channel_in_use;
        case Reason::unknown_object_name:
        case Reason::unknown_xmit_q: return {"AMQ9509E", "Program cannot open queue manager object."};
        case Reason::xmit_q_type_error:
        case Reason::xmit_q_usage_error: return {"AMQ9531E", "Transmission queue specification error."};
        case Reason::host_not_available: return {"AMQ9202E", "Remote host not available, retry later."};
        case Reason::q_mgr_not_available: return {"AMQ9524E", "Remote queue manager unavailable."};
        case Reason::unknown_channel_name: return {"AMQ9520E", "Channel not defined remotely."};
        case Reason::channel_not_available:
            return {"AMQ9558E", "The remote channel '{}' is not currently available."};
        default: return {"AMQ9999E", "Channel '{}' ended abnormally."};
    }
}

/// An action that runs `work` if the named channel exists, and words its errors as a channel's.
Action on_channel(Arguments& arguments, std::function<void(Context&, const std::string&)> work) {
    return [name = arguments.name(ObjectClass::channel), work = std::move(work)](Context& context) {
        if (!find_object(context.tx(), ObjectClass::channel, name) && !is_cluster_sender(context.tx(), name))
            throw context.not_found(ObjectClass::channel, name, unknown_channel);
        try {
            work(context, name);
        } catch (const Error& error) {
            throw Refusal(channel_trouble(error.reason()), name, error);
        }
    };
}

bool sends(ObjectType type) {
    return type == ObjectType::sender || type == ObjectType::server || type == ObjectType::cluster_sender;
}

/// A cluster sender that the cluster has defined goes by the manager's setting.
std::string monitoring_level(Transaction& tx, const std::string& name) {
    const Object manager = manager_object(tx);
    const auto channel = find_object(tx, ObjectClass::channel, name);
    if (manager.is("MONCHL", "NONE")) return "OFF";
    return std::string{(channel && !channel->is("MONCHL", "QMGR") ? *channel : manager).text("MONCHL")};
}

Row channel_status_row(Transaction& tx, const ChannelStatus& status, const Display& display, bool saved) {
    const bool sender = sends(status.type);
    const bool running = status.state == ChannelState::running;
    Row row;
    row.text("CHANNEL", status.channel)
        .text("CHLTYPE", type_info(status.type).word)
        .number("BATCHES", status.packets);
    row.number("BUFSRCVD", sender ? 0 : status.packets).number("BUFSSENT", sender ? status.packets : 0);
    row.number("BYTSRCVD", sender ? 0 : status.bytes).number("BYTSSENT", sender ? status.bytes : 0);
    row.stamp("CHSTADA", "CHSTATI", status.started).text("CONNAME", status.connection);
    row.number("CURMSGS", status.unacknowledged).flag(saved ? "SAVED" : "CURRENT", true);
    row.number("CURSEQNO", status.messages + status.unacknowledged)
        .text("INDOUBT", status.unacknowledged > 0 ? "YES" : "NO");
    row.stamp("LSTMSGDA", "LSTMSGTI", status.last_message).number("LSTSEQNO", status.messages);
    row.text("MCASTAT", running ? "RUNNING" : "NOT RUNNING");
    if (display.wants("MONCHL")) row.text("MONCHL", monitoring_level(tx, status.channel));
    row.number("MSGS", status.messages).text("RQMNAME", status.peer);
    row.text("STATUS", to_string(status.state)).text("STOPREQ", "NO");
    row.text("SUBSTATE", !running ? "" : sender ? "MQGET" : "RECEIVE");
    if (sender) row.text("XMITQ", status.transmission_queue).number("XQMSGSA", status.backlog);
    return row;
}

Row client_status_row(const HandleStatus& client) {
    Row row;
    row.text("CHANNEL", client.channel)
        .text("CHLTYPE", "SVRCONN")
        .stamp("CHSTADA", "CHSTATI", client.connected);
    row.text("CONNAME", "127.0.0.1").flag("CURRENT", true).number("CURSHCNV", 1).text("MCASTAT", "RUNNING");
    return row.text("RAPPLTAG", client.application)
        .text("STATUS", "RUNNING")
        .text("STOPREQ", "NO")
        .text("SUBSTATE", "RECEIVE");
}

void show_channel_status(Context& context, const Display& display, bool saved) {
    context.catch_up();
    std::vector<Row> rows;
    std::vector<std::string> troubles;
    const Pattern& pattern = display.pattern();
    for (const ChannelStatus& status : pattern.is_generic()
                                           ? channel_statuses(context.tx())
                                           : statuses_of_channel(context.tx(), pattern.text())) {
        if (status.state == ChannelState::inactive || !pattern.matches(status.channel)) continue;
        rows.push_back(channel_status_row(context.tx(), status, display, saved));
        if (status.trouble && !pattern.is_generic())
            troubles.push_back(fmt::format("{} is {}: {}\n  {}", status.channel, to_string(status.state),
                                           status.trouble->summary(), status.trouble->cure()));
    }
    const OpenHandles handles{context.tx().manager()};
    for (const HandleStatus& client : handles.clients())
        if (!saved && pattern.matches(client.channel)) rows.push_back(client_status_row(client));
    display.show(context, std::move(rows));
    for (auto& trouble : troubles) context.note(std::move(trouble));
}

}  // namespace

Action start_channel_command(Arguments& arguments) {
    return on_channel(
        arguments, [ignore_state = arguments.ignores_state()](Context& context, const std::string& name) {
            const ChannelMode before = channel_mode(context.tx(), name);
            const bool started = start_channel(context.tx(), name);
            may_have_work(context.tx(), name) ? context.expect_traffic() : context.expect_idle_channel();
            if (!started)
                return context.already(ignore_state, channel_started, Refusal(channel_in_use, name));
            if (channel_mode(context.tx(), name) == before) return context.unchanged(channel_started);
            context.changed(channel_started);
        });
}

Action stop_channel_command(Arguments& arguments) {
    // A batch is sent in one step, so every mode stops between two batches.
    arguments.choice("MODE", "QUIESCE FORCE TERMINATE");
    const auto mode = arguments.choice("STATUS", "STOPPED INACTIVE") == "INACTIVE" ? ChannelMode::inactive
                                                                                   : ChannelMode::stopped;
    return on_channel(arguments, [mode, ignore_state = arguments.ignores_state()](Context& context,
                                                                                  const std::string& name) {
        // In a script that starts a channel and then stops it, the channel must get its turn.
        context.catch_up_with_traffic();
        if (stop_channel(context.tx(), name, mode)) return context.changed(channel_stopped);
        context.already(ignore_state, channel_stopped, Refusal(channel_not_active, name));
    });
}

Action reset_channel_command(Arguments& arguments) {
    arguments.value(table::number("SEQNUM", "1", 1).inert());
    return on_channel(arguments, [](Context& context, const std::string& name) {
        context.note(reset_channel(context.tx(), name));
        context.expect_traffic();
        context.changed(channel_reset);
    });
}

Action resolve_channel_command(Arguments& arguments) {
    const auto resolution =
        arguments.choice("ACTION", "COMMIT BACKOUT") == "COMMIT" ? Resolution::commit : Resolution::backout;
    arguments.require("ACTION");
    return on_channel(arguments, [resolution](Context& context, const std::string& name) {
        context.note(resolve_channel(context.tx(), name, resolution));
        context.expect_traffic();
        context.changed(channel_resolved);
    });
}

Action ping_channel_command(Arguments& arguments) {
    arguments.value(table::number("DATALEN", "16", 16, 32768).inert());
    return on_channel(arguments, [](Context& context, const std::string& name) {
        if (!context.settings().reaches_out()) return context.note("a dry run does not ping");
        context.note(ping_channel(context.manager(), name));
        context.reply(channel_pinged);
    });
}

Action display_channel_status(Arguments& arguments) {
    Pattern pattern{arguments.name()};
    // A channel's state is always on disk, so what is saved is what is current.
    const bool saved = arguments.flag("SAVED");
    const Display display{
        arguments,
        std::move(pattern),
        {.heading = channel_status_heading,
         .none = no_channel_status,
         .always = "CHANNEL CHLTYPE CONNAME CURRENT RQMNAME SAVED STATUS SUBSTATE XMITQ",
         .others = "BATCHES BATCHSZ BUFSRCVD BUFSSENT BYTSRCVD BYTSSENT CHSTADA CHSTATI COMPHDR COMPMSG "
                   "COMPRATE COMPTIME CURLUWID CURMSGS CURSEQNO CURSHCNV EXITTIME HBINT INDOUBT JOBNAME "
                   "KAINT LOCLADDR LONGRTS LSTLUWID LSTMSGDA LSTMSGTI LSTSEQNO MAXSHCNV MCASTAT MCAUSER "
                   "MONCHL MSGS NETTIME NPMSPEED RAPPLTAG RPRODUCT RVERSION SECPROT SHORTRTS "
                   "SSLCERTI SSLCIPH SSLKEYDA SSLKEYTI SSLPEER SSLRKEYS STOPREQ XBATCHSZ XQMSGSA XQTIME",
         .selectors = "CHLTYPE CONNAME XMITQ",
         .groups = {{"MONITOR", "COMPRATE COMPTIME EXITTIME MONCHL NETTIME XBATCHSZ XQMSGSA XQTIME"}},
         .all_for_one = false}};
    return [display, saved](Context& context) { show_channel_status(context, display, saved); };
}

}  // namespace qm::mqsc
