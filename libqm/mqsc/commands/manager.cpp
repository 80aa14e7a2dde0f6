// Commands about the manager as a whole.

#include <unistd.h>

#include <filesystem>
#include <set>

#include "libqm/base/installation.h"
#include "libqm/base/version.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/running.h"

namespace qm::mqsc {
namespace {

/// The processes that have a queue open, and this one.
std::size_t count_connections(Manager& manager) {
    const OpenHandles handles{manager};
    std::set<std::int32_t> processes{::getpid()};
    for (const HandleStatus& handle : handles.all()) processes.insert(handle.process);
    return processes.size();
}

Row manager_status_row(Transaction& tx) {
    constexpr std::uintmax_t megabyte = 1 << 20;
    const std::filesystem::path folder = tx.manager().home().manager_folder(tx.manager_name());
    const std::filesystem::space_info disk = std::filesystem::space(folder);
    const std::uintmax_t used = disk.capacity - disk.free;

    Row row;
    row.text("QMNAME", tx.manager_name()).text("STATUS", "RUNNING");
    // Every command that moves messages does an initiator's work.
    row.text("CHINIT", "RUNNING").text("CMDSERV", command_server_runs(tx) ? "RUNNING" : "STOPPED");
    row.number("CONNS", count_connections(tx.manager()));
    // As with IBM MQ's circular log, there are no log files for an operator to keep.
    row.text("CURRLOG", "")
        .text("DATFSSZ", "SHARED")
        .text("DATFSUSE", "SHARED")
        .text("DATPATH", folder.native());
    row.text("HOSTNAME", host_name()).text("INSTDESC", fmt::format("qmkit {}", version()));
    row.text("INSTNAME", installation_name).text("INSTPATH", installation_path().native());
    row.text("LDAPCONN", "INACTIVE").text("LOGPATH", folder.native()).text("MEDIALOG", "");
    row.number("QMFSSZ", disk.capacity / megabyte);
    row.number("QMFSUSE", 100 * used / std::max<std::uintmax_t>(used + disk.available, 1));
    row.text("RECLOG", "").text("STANDBY", "NOPERMIT");
    return row.stamp("STARTDA", "STARTTI", std::max(tx.identity().started, tx.identity().created));
}

}  // namespace

Action ping_manager(Arguments& /*arguments*/) {
    return [](Context& context) {
        context.reply({"AMQ8415I", "Ping IBM MQ Queue Manager command complete."});
    };
}

Action display_manager_status(Arguments& arguments) {
    arguments.choice("TYPE", "QMGR");
    const Display display{
        arguments,
        Pattern{""},
        {.heading = {"AMQ8705I", "Display Queue Manager Status Details."},
         .always = "QMNAME STATUS",
         .others =
             "ARCHLOG ARCHSZ AUTOCLUS CHINIT CHKPTCNT CHKPTOPS CHKPTSZ CMDSERV CONNS CURRLOG DATFSSZ "
             "DATFSUSE DATPATH DISKLSN HOSTNAME INSTANCE INSTDESC INSTNAME INSTPATH LDAPCONN LOGEXTSZ "
             "LOGFSSZ LOGFSUSE LOGINUSE LOGPATH LOGPRIM LOGSEC LOGSTRDA LOGSTRL LOGSTRTI LOGTYPE LOGUTIL "
             "MEDIALOG MEDIASZ QMFSSZ QMFSUSE QUORUM RECLOG RECSZ REUSESZ STANDBY STARTDA STARTTI UNICLUS",
         .groups = {{"LOG", "CURRLOG LOGPATH MEDIALOG RECLOG"}},
         .all_for_one = false}};
    return [display](Context& context) { display.show(context, {manager_status_row(context.tx())}); };
}

Action refresh_security(Arguments& arguments) {
    arguments.optional_name();
    arguments.choice("TYPE", "AUTHSERV CONNAUTH SSL");
    // Every command reads the records afresh, so there is no cache to drop.
    return [](Context& context) { context.unchanged({"AMQ8560I", "IBM MQ security cache refreshed."}); };
}

Action refresh_manager(Arguments& arguments) {
    arguments.mark_inert("REFRESH QMGR");
    arguments.choice("TYPE", "CONFIGEV PROXYSUB");
    arguments.require("TYPE");
    for (const auto keyword : words_of("INCLINT NAME OBJECT")) arguments.text(keyword);
    return [](Context& context) {
        context.unchanged({"AMQ8757I", "Refresh IBM MQ Queue Manager accepted."});
    };
}

Action reset_manager(Arguments& arguments) {
    arguments.mark_inert("RESET QMGR");
    arguments.choice("TYPE", "STATISTICS ADVANCELOG REDUCELOG ARCHLOG");
    arguments.require("TYPE");
    arguments.text("ARCHIVED");
    return [](Context& context) { context.unchanged({"AMQ8649I", "Reset IBM MQ Queue Manager accepted."}); };
}

Action display_pubsub(Arguments& arguments) {
    arguments.choice("TYPE", "ALL LOCAL");
    const Display display{
        arguments,
        Pattern{""},
        {.heading = {"AMQ8723I", "Display pub/sub status details."}, .always = "QMNAME TYPE STATUS"}};
    return [display](Context& context) {
        display.show(context, {Row{}
                                   .text("QMNAME", context.tx().manager_name())
                                   .text("TYPE", "LOCAL")
                                   .text("STATUS", "ACTIVE")});
    };
}

Action start_channel_initiator(Arguments& arguments) {
    arguments.text("INITQ");
    // Every command that moves messages does an initiator's work.
    return [](Context& context) { context.unchanged({"AMQ8024I", "IBM MQ channel initiator started."}); };
}

}  // namespace qm::mqsc
