// START, STOP and status for listeners and services.

#include "libqm/define/services.h"

#include <fmt/format.h>

#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/running.h"
#include "libqm/objects/types.h"

namespace qm::mqsc {
namespace {

constexpr Amq listener_started{"AMQ8021I", "Request to start IBM MQ listener accepted."};
constexpr Amq listener_stopped{"AMQ8706I", "Request to stop IBM MQ Listener accepted."};
constexpr Amq listener_active{"AMQ8730W", "Listener already active."};
constexpr Amq listener_not_active{"AMQ8731W", "Listener not active."};
constexpr Amq service_started{"AMQ8733I", "Request to start Service accepted."};
constexpr Amq service_stopped{"AMQ8732I", "Request to stop Service accepted."};
constexpr Amq service_active{"AMQ8737W", "Service already active."};
constexpr Amq service_not_active{"AMQ8738W", "Service not active."};

void switch_listener(Context& context, const std::string& name, bool on, bool ignore_state) {
    const Amq success = on ? listener_started : listener_stopped;
    Transaction& tx = context.tx();
    for (const ListenerProcess& process : listener_processes(tx)) {
        if (on || process.name != name) continue;
        tx.erase<ListenerProcess>(std::to_string(process.port));
        return context.changed(success);
    }
    const Object listener = context.require(ObjectClass::listener, name);
    if (on && !listener.is("TRPTYPE", "TCP"))
        throw Error{Exit::refused, fmt::format("there is no listener for {}", listener.text("TRPTYPE")),
                    "Only a listener with TRPTYPE(TCP) can be started."};
    if (running_since(tx, listener).has_value() == on)
        return context.already(ignore_state, success, Refusal(on ? listener_active : listener_not_active));
    set_running(tx, listener, on ? std::optional{tx.now()} : std::nullopt);
    context.changed(success);
}

/// Returns what the operator should know, if anything.
std::string run_service_command(Manager& manager, const Object& service, bool on) {
    try {
        Transaction tx{manager};
        // Another script may have started it since this one looked.
        if (on && !running_since(tx, service)) start_service(tx, service);
        const auto server = on ? std::nullopt : stop_service(tx, service);
        tx.commit();
        return server ? await_service(service.name, *server).value_or("") : "";
    } catch (const Error& error) {
        return service_warning(service, on ? "started" : "stopped", error);
    }
}

/// As in IBM MQ, the answer is only that the request was accepted: DISPLAY SVSTATUS says what came of it.
void switch_service(Context& context, const std::string& name, bool on, bool ignore_state) {
    const Amq success = on ? service_started : service_stopped;
    const Object service = context.require(ObjectClass::service, name);
    const bool running = running_since(context.tx(), service).has_value();
    if (running == on && (running || service.is("SERVTYPE", "SERVER")))
        return context.already(ignore_state, success, Refusal(on ? service_active : service_not_active));
    // The program must find what the script has defined so far, so that is committed first.
    if (context.settings().reaches_out()) context.note(run_service_command(context.manager(), service, on));
    context.changed(success);
}

Action switch_command(Arguments& arguments, bool on) {
    const bool is_listener = arguments.object() == "LISTENER";
    const std::string name =
        is_listener && on
            ? arguments.optional_name().value_or(std::string{type_info(ObjectType::listener).pattern})
            : arguments.name();
    return [=, ignore_state = arguments.ignores_state()](Context& context) {
        (is_listener ? switch_listener : switch_service)(context, name, on, ignore_state);
    };
}

Row listener_status_row(const Object& listener, std::int32_t pid, Time since) {
    Row row;
    row.text("LISTENER", listener.name).text("STATUS", "RUNNING").number("PID", pid);
    row.stamp("STARTDA", "STARTTI", since).text("DESCR", listener.text("DESCR")).text("TRPTYPE", "TCP");
    row.text("CONTROL", listener.text("CONTROL"));
    row.text("IPADDR", listener.is("IPADDR", "") ? "*" : listener.text("IPADDR"));
    return row.number("PORT", port_of(listener)).number("BACKLOG", listener.number("BACKLOG"));
}

void show_listener_status(Context& context, const Display& display) {
    Transaction& tx = context.tx();
    std::vector<Row> rows;
    for (const Object& listener : objects_matching(tx, ObjectClass::listener, display.pattern()))
        if (const auto since = running_since(tx, listener))
            rows.push_back(listener_status_row(listener, 0, *since));
    for (const ListenerProcess& process : listener_processes(tx)) {
        if (!display.pattern().matches(process.name)) continue;
        Object listener{.type = ObjectType::listener, .name = process.name};
        listener.set("PORT", std::to_string(process.port));
        rows.push_back(listener_status_row(listener, process.process.pid, process.since));
    }
    display.show(context, std::move(rows));
}

void show_service_status(Context& context, const Display& display) {
    Transaction& tx = context.tx();
    std::vector<Row> rows;
    for (const Object& service : objects_matching(tx, ObjectClass::service, display.pattern())) {
        const auto server = service_process(tx, service.name);
        if (!server) continue;
        Row& row = rows.emplace_back().text("SERVICE", service.name).text("STATUS", "RUNNING");
        row.number("PID", server->process.pid).text("SERVTYPE", service.text("SERVTYPE"));
        row.stamp("STARTDA", "STARTTI", server->since);
        for (const auto name : words_of("CONTROL STARTCMD STARTARG STOPCMD STOPARG DESCR STDOUT STDERR"))
            row.text(name, service.text(name));
    }
    display.show(context, std::move(rows));
}

}  // namespace

Action start_service_command(Arguments& arguments) {
    return switch_command(arguments, true);
}

Action stop_service_command(Arguments& arguments) {
    return switch_command(arguments, false);
}

Action display_listener_status(Arguments& arguments) {
    const Display display{arguments,
                          Pattern{arguments.name()},
                          {.heading = {"AMQ8631I", "Display listener status details."},
                           .always = "LISTENER STATUS PID",
                           .others = "STARTDA STARTTI DESCR TRPTYPE CONTROL IPADDR PORT BACKLOG"}};
    return [display](Context& context) { show_listener_status(context, display); };
}

Action display_service_status(Arguments& arguments) {
    const Display display{
        arguments,
        Pattern{arguments.name()},
        {.heading = {"AMQ8632I", "Display service status details."},
         .always = "SERVICE STATUS PID",
         .others = "SERVTYPE STARTDA STARTTI CONTROL STARTCMD STARTARG STOPCMD STOPARG DESCR STDOUT STDERR"}};
    return [display](Context& context) { show_service_status(context, display); };
}

}  // namespace qm::mqsc
