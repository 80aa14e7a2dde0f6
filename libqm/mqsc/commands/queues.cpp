// Commands about the messages on a queue.

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/delivery/mover.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/handles.h"
#include "libqm/objects/types.h"
#include "libqm/queues/age.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/audit.h"

namespace qm::mqsc {
namespace {

constexpr Amq queue_cleared{"AMQ8022I", "IBM MQ queue cleared."};
constexpr Amq queue_moved{"AMQ8008I", "IBM MQ queue changed."};

Object require_local_queue(Context& context, const std::string& name) {
    Object queue = context.require(ObjectClass::queue, name);
    if (queue.type != ObjectType::local_queue)
        throw Refusal(amq::different_type, name,
                      fmt::format("{} is a {}, and holds no messages", name, type_info(queue.type).word));
    return queue;
}

Change depth_change(std::uint64_t before, std::uint64_t after) {
    const auto depths = Row{}.number("CURDEPTH", before).number("CURDEPTH", after).fields;
    return {depths[0], depths[1]};
}

void check_move(Transaction& tx, const Object& source, const Object& target, bool adding) {
    if (source.name == target.name) throw Error(Exit::refused, "a queue cannot be moved to itself");
    if (!source.is("USAGE", target.text("USAGE")))
        throw Error(Reason::q_type_error, fmt::format("{} and {} differ in USAGE", source.name, target.name),
                    "To change where messages go, use qmreroute.");
    require_shared_input(tx.manager(), source.name);
    if (queue_in_use(tx, source.name))
        throw Error(Reason::object_in_use,
                    fmt::format("a consumer or a channel holds messages of {}", source.name));
    if (const std::uint64_t depth = queue_depth(tx, target.name); depth > 0 && !adding)
        throw Error(Reason::q_not_empty,
                    fmt::format("queue {} holds {}", target.name, counted(depth, "message")),
                    "To add to them, use TYPE(ADD).");
}

void move_queue(Context& context, const std::string& from, const std::string& to, bool adding) {
    context.catch_up_with_traffic();
    require_local_queue(context, from);
    require_local_queue(context, to);
    // The target may refuse any message, so the move has a transaction to itself, which can be abandoned.
    std::optional<Transaction> own;
    Transaction& tx = context.settings().dry_run ? context.tx() : own.emplace(context.manager());
    check_move(tx, require_object(tx, ObjectClass::queue, from), require_object(tx, ObjectClass::queue, to),
               adding);
    Mover mover{
        Scan{tx, free_lanes(tx, from), {}, Scan::Purpose::take},
        {.direct = [&](Transaction& /*tx*/, Descriptor& /*descriptor*/) -> Target { return Address{to}; }}};
    while (!mover.done() && !mover.halted()) mover.step(tx);
    if (mover.halted()) throw Error{mover.halted()->error()};
    if (mover.tally().moved > 0) audit(tx, {"move", from, "to " + to, mover.tally().moved});
    if (own) own->commit();
    if (mover.tally().moved == 0) return context.unchanged(queue_moved);
    context.expect_traffic();
    context.changed(queue_moved, {depth_change(mover.tally().moved, 0)});
}

/// The whole seconds since the oldest message was put.
std::int64_t oldest_age(Transaction& tx, const std::string& queue) {
    const Time put = oldest_put_time(tx, queue);
    const Time oldest = put == Time{} ? tx.now() : std::min(put, tx.now());
    return std::chrono::floor<std::chrono::seconds>(tx.now() - oldest).count();
}

Row queue_status_row(Transaction& tx, const Object& queue, std::string_view manager_level,
                     const OpenHandles& handles, const Display& display) {
    std::string_view level = queue.is("MONQ", "QMGR") ? manager_level : queue.text("MONQ");
    if (manager_level == "NONE") level = "OFF";
    Row row;
    row.text("QUEUE", queue.name).text("TYPE", "QUEUE").number("CURDEPTH", queue_depth(tx, queue.name));
    row.number("IPPROCS", handles.inputs(queue.name));
    const QueueActivity activity = level == "OFF" ? QueueActivity{} : queue_activity(tx, queue.name);
    row.stamp("LGETDATE", "LGETTIME", activity.last_get)
        .stamp("LPUTDATE", "LPUTTIME", activity.last_put)
        .text("MEDIALOG", "")
        .text("MONQ", level);
    const bool measured = level != "OFF" && display.wants("MSGAGE");
    row.fields.push_back(
        {"MSGAGE", measured ? std::to_string(oldest_age(tx, queue.name)) : "", Field::Form::number});
    return row.number("OPPROCS", handles.outputs(queue.name))
        .text("QTIME", " , ")
        .text("UNCOM", display.wants("UNCOM") && queue_in_use(tx, queue.name) ? "YES" : "NO");
}

void show_queue_status(Context& context, const Display& display) {
    context.catch_up();
    Transaction& tx = context.tx();
    const Object manager = manager_object(tx);
    const OpenHandles handles{tx.manager()};
    std::vector<Row> rows;
    for (const Object& queue : objects_matching(tx, ObjectClass::queue, display.pattern()))
        if (queue.type == ObjectType::local_queue)
            rows.push_back(queue_status_row(tx, queue, manager.text("MONQ"), handles, display));
    if (rows.empty()) throw context.not_found(ObjectClass::queue, display.pattern().text());
    display.show(context, std::move(rows));
}

}  // namespace

Action clear_queue_command(Arguments& arguments) {
    return [name = arguments.name(ObjectClass::queue)](Context& context) {
        context.catch_up_with_traffic();
        require_local_queue(context, name);
        const std::uint64_t cleared = clear_queue(context.tx(), name);
        if (cleared == 0) return context.unchanged(queue_cleared);
        context.changed(queue_cleared, {depth_change(cleared, 0)});
    };
}

Action move_queue_command(Arguments& arguments) {
    const std::string from = arguments.name(ObjectClass::queue);
    const std::string to = arguments.text("TOQLOCAL").value_or("");
    arguments.require("TOQLOCAL");
    const bool adding = arguments.choice("TYPE", "MOVE ADD") == "ADD";
    return [=](Context& context) { move_queue(context, from, to, adding); };
}

Action display_queue_status(Arguments& arguments) {
    Pattern pattern{arguments.name()};
    if (arguments.choice("TYPE", "QUEUE HANDLE") == "HANDLE")
        return display_handle_status(arguments, pattern.text());
    Display display{arguments,
                    std::move(pattern),
                    {.heading = amq::queue_status,
                     .none = amq::no_queue_status,
                     .always = "QUEUE TYPE",
                     .usual = "CURDEPTH",
                     .others = "CURFSIZE CURMAXFS IPPROCS LGETDATE LGETTIME LPUTDATE LPUTTIME MEDIALOG MONQ "
                               "MSGAGE OPPROCS QTIME UNCOM",
                     .groups = {{"MONITOR", "LGETDATE LGETTIME LPUTDATE LPUTTIME MONQ MSGAGE QTIME"}}}};
    display.want("CURDEPTH");
    return [display](Context& context) { show_queue_status(context, display); };
}

}  // namespace qm::mqsc
