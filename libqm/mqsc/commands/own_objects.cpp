// SET for what qmkit has and IBM MQ lacks. A dump holds these commands behind `own_command_prefix`.

#include "libqm/base/text.h"
#include "libqm/delivery/redirects.h"
#include "libqm/jobs/template.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/objects/table/rows.h"
#include "libqm/topics/tasks.h"
#include "libqm/transport/peers.h"

namespace qm::mqsc {
namespace {

std::string required_text(Arguments& arguments, std::string_view keyword) {
    arguments.require(keyword);
    return arguments.value(table::text(keyword, longest_command)).value_or("");
}

/// `set` returns whether it changed anything.
Action setting(Amq message, const std::function<bool(Transaction&)>& set) {
    return
        [=](Context& context) { set(context.tx()) ? context.changed(message) : context.unchanged(message); };
}

}  // namespace

Action set_redirect_command(Arguments& arguments) {
    return setting({"QMK0001I", "Redirect set."},
                   [source = arguments.name(), target = required_text(arguments, "TARGET")](Transaction& tx) {
                       return set_redirect(tx, parse_address(source), parse_address(target));
                   });
}

Action set_task_command(Arguments& arguments) {
    const TaskDefinition task{arguments.name(), required_text(arguments, "SOURCE"),
                              required_text(arguments, "UNIT"), required_text(arguments, "TARGET"),
                              arguments.value(table::text("DESCR", longest_command)).value_or("")};
    const bool stopped = arguments.choice("STATUS", "RUNNING STOPPED") == "STOPPED";
    return setting({"QMK0002I", "Routing task set."},
                   [=](Transaction& tx) { return set_task(tx, task, stopped); });
}

Action set_template_command(Arguments& arguments) {
    arguments.require("OPTIONS");
    const auto items = arguments.value(table::text("OPTIONS", longest_command).list(UINT16_MAX));
    return setting({"QMK0004I", "Reroute template set."}, [=, name = arguments.name()](Transaction& tx) {
        std::vector<OptionText> options;
        for (const std::string& item : split(*items, '\n')) options.push_back(OptionText::decode(item));
        return store_template(tx, template_of(name, options));
    });
}

Action set_map_command(Arguments& arguments) {
    return setting({"QMK0003I", "CONNAME map set."},
                   [connection = arguments.name(), target = required_text(arguments, "QMNAME")](
                       Transaction& tx) { return map_connection(tx, connection, target); });
}

}  // namespace qm::mqsc
