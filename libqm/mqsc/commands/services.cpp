// START, STOP and status for listeners and services.

#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/running.h"
#include "libqm/objects/types.h"

namespace qm::mqsc {
namespace {

struct Runnable {
    ObjectType type;
    Amq started;
    Amq stopped;
    Amq active;
    Amq not_active;
};

constexpr Runnable runnable_listener{ObjectType::listener,
                                     {"AMQ8021I", "Request to start IBM MQ listener accepted."},
                                     {"AMQ8706I", "Request to stop IBM MQ Listener accepted."},
                                     {"AMQ8730W", "Listener already active."},
                                     {"AMQ8731W", "Listener not active."}};
constexpr Runnable runnable_service{ObjectType::service,
                                    {"AMQ8733I", "Request to start Service accepted."},
                                    {"AMQ8732I", "Request to stop Service accepted."},
                                    {"AMQ8737W", "Service already active."},
                                    {"AMQ8738W", "Service not active."}};

Action switch_command(Arguments& arguments, bool on) {
    const bool is_listener = arguments.object() == "LISTENER";
    const Runnable kind = is_listener ? runnable_listener : runnable_service;
    if (!is_listener) arguments.mark_inert("SERVICE");
    const std::string name =
        is_listener && on ? arguments.optional_name().value_or(std::string{type_info(kind.type).pattern})
                          : arguments.name();
    return [kind, name, on, ignore_state = arguments.ignores_state()](Context& context) {
        const Object object = context.require(class_of(kind.type), name);
        const Amq success = on ? kind.started : kind.stopped;
        if (kind.type == ObjectType::service && object.is("SERVTYPE", "COMMAND"))
            return context.unchanged(success);
        Transaction& tx = context.tx();
        if (running_since(tx, object).has_value() == on)
            return context.already(ignore_state, success, Refusal(on ? kind.active : kind.not_active));
        set_running(tx, object, on ? std::optional{tx.now()} : std::nullopt);
        context.changed(success);
    };
}

Action status_command(Arguments& arguments, ObjectType type, Columns columns) {
    for (const Attribute& attribute : attributes_of(class_of(type)))
        if (!attribute.is_read_only) columns.attributes.push_back(&attribute);
    return [type, display = Display{arguments, Pattern{arguments.name()}, columns}](Context& context) {
        Transaction& tx = context.tx();
        std::vector<Row> rows;
        for (const Object& object : objects_matching(tx, class_of(type), display.pattern())) {
            const auto since = running_since(tx, object);
            if (!since) continue;
            Row& row =
                rows.emplace_back().text(type_info(type).keyword, object.name).text("STATUS", "RUNNING");
            add_attributes(row.number("PID", 0).stamp("STARTDA", "STARTTI", *since), tx, object, display);
            std::erase_if(row.fields, [](const Field& field) { return field.name.starts_with("ALT"); });
        }
        display.show(context, std::move(rows));
    };
}

}  // namespace

Action start_service_command(Arguments& arguments) {
    return switch_command(arguments, true);
}

Action stop_service_command(Arguments& arguments) {
    return switch_command(arguments, false);
}

Action display_listener_status(Arguments& arguments) {
    return status_command(arguments, ObjectType::listener,
                          {.heading = {"AMQ8631I", "Display listener status details."},
                           .always = "LISTENER STATUS PID",
                           .others = "STARTDA STARTTI"});
}

Action display_service_status(Arguments& arguments) {
    return status_command(arguments, ObjectType::service,
                          {.heading = {"AMQ8632I", "Display service status details."},
                           .always = "SERVICE STATUS PID",
                           .others = "STARTDA STARTTI"});
}

}  // namespace qm::mqsc
