// Commands that show which programs have queues open.

#include "libqm/objects/handles.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/rights/accounts.h"

namespace qm::mqsc {
namespace {

/// The first 16 bytes of a connection's id: "AMQC" and the start of the manager's name.
std::string connection_prefix(const std::string& manager) {
    return to_upper(to_hex(fmt::format("AMQC{:<12.12}", manager)));
}

Row& add_program(Row& row, const HandleStatus& handle) {
    return row.text("APPLDESC", "").text("APPLTAG", handle.application).text("APPLTYPE", "USER");
}

Row handle_status_row(const HandleStatus& handle) {
    const auto yes_for = [&](std::int32_t access) { return handle.has(access) ? "YES" : "NO"; };
    Row row;
    add_program(row.text("QUEUE", handle.queue).text("TYPE", "HANDLE"), handle);
    row.text("BROWSE", yes_for(HandleStatus::browse))
        .text("CHANNEL", handle.channel)
        .text("CONNAME", "")
        .text("ASTATE", "NONE");
    row.text("INPUT", handle.has(HandleStatus::exclusive_input) ? "EXCL"
                      : handle.has(HandleStatus::shared_input)  ? "SHARED"
                                                                : "NO");
    row.text("INQUIRE", yes_for(HandleStatus::inquire));
    row.text("OUTPUT", yes_for(HandleStatus::output))
        .number("PID", handle.process)
        .text("SET", yes_for(HandleStatus::set));
    return row.text("URTYPE", "QMGR").text("USERID", user_name_of(handle.user));
}

std::string open_options_of(const HandleStatus& handle) {
    constexpr std::pair<std::int32_t, std::string_view> names[] = {
        {HandleStatus::shared_input, "MQOO_INPUT_SHARED"},
        {HandleStatus::exclusive_input, "MQOO_INPUT_EXCLUSIVE"},
        {HandleStatus::browse, "MQOO_BROWSE"},
        {HandleStatus::output, "MQOO_OUTPUT"},
        {HandleStatus::inquire, "MQOO_INQUIRE"},
        {HandleStatus::set, "MQOO_SET"}};
    std::vector<std::string_view> options;
    for (const auto& [access, name] : names)
        if (handle.has(access)) options.push_back(name);
    return fmt::to_string(fmt::join(options, ","));
}

Row connection_row(const std::string& manager, const HandleStatus& handle, const std::string& type) {
    Row row;
    row.text("CONN", handle.connection()).text("EXTCONN", connection_prefix(manager)).text("TYPE", type);
    if (type != "HANDLE") {
        add_program(row.number("PID", handle.process), handle).text("ASTATE", "NONE");
        row.text("CHANNEL", handle.channel).text("CLIENTID", "").text("CONNAME", "");
        row.text("USERID", user_name_of(handle.user)).text("URTYPE", "QMGR");
    }
    if (type != "CONN") {
        row.text("OBJNAME", handle.name).text("OBJTYPE", "QUEUE");
        row.text("OPENOPTS", open_options_of(handle));
    }
    return row;
}

}  // namespace

Action display_handle_status(Arguments& arguments, const std::string& name) {
    const std::string wanted{arguments.choice("OPENTYPE", "ALL INPUT OUTPUT").value_or("ALL")};
    const Display display{arguments,
                          Pattern{name},
                          {.heading = amq::queue_status,
                           .none = amq::no_queue_status,
                           .always = "QUEUE TYPE",
                           .others = "APPLDESC APPLTAG APPLTYPE ASTATE BROWSE CHANNEL CONNAME HSTATE INPUT "
                                     "INQUIRE OUTPUT PID QMURID SET TID URID URTYPE USERID"}};
    return [display, wanted](Context& context) {
        std::vector<HandleStatus> handles = OpenHandles{context.tx().manager()}.all();
        std::ranges::stable_sort(handles, {}, &HandleStatus::queue);
        std::vector<Row> rows;
        for (const HandleStatus& handle : handles)
            if (display.pattern().matches(handle.queue) &&
                (wanted == "ALL" ||
                 handle.has(wanted == "INPUT" ? HandleStatus::input : HandleStatus::output)))
                rows.push_back(handle_status_row(handle));
        display.show(context, std::move(rows));
    };
}

Action display_connections(Arguments& arguments) {
    Pattern pattern{arguments.name()};
    std::string type{arguments.choice("TYPE", "CONN HANDLE ALL *").value_or("CONN")};
    if (type == "ALL") type = "*";
    const Display display{
        arguments,
        std::move(pattern),
        {.heading = {"AMQ8276I", "Display Connection details."},
         .none = {"AMQ8461E", "Connection identifier not found."},
         .always = "CONN EXTCONN TYPE",
         .usual = "OBJNAME OBJTYPE",
         .others =
             "APPLDESC APPLTAG APPLTYPE ASTATE CHANNEL CLIENTID CONNAME CONNOPTS CONNTAG EXTURID HSTATE "
             "OPENOPTS PID QMURID TID UOWLOG UOWSTATE UOWSTDA UOWSTTI URTYPE USERID"}};
    return [display, type](Context& context) {
        const OpenHandles handles{context.tx().manager()};
        std::vector<Row> rows;
        std::string last;
        for (const HandleStatus& handle : handles.all()) {
            const bool is_another = std::exchange(last, handle.connection()) != handle.connection();
            if (display.pattern().matches(last) && (is_another || type != "CONN"))
                rows.push_back(connection_row(context.tx().manager().name(), handle, type));
        }
        display.show(context, std::move(rows));
    };
}

}  // namespace qm::mqsc
