#include "libqm/rights/audit.h"

#include "libqm/base/text.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/table.h"
#include "tools/common/values.h"
#include "tools/qmadmin/subcommands.h"

namespace qm::cli {
namespace {

struct AuditOptions {
    AuditSelection selection;
    bool json = false;
};

int run_audit(const ManagerOption& chosen, const AuditOptions& options) {
    Manager manager = chosen.open(Manager::Need::any_state);
    Table table{{{"TIME"},
                 {"USER"},
                 {"COMMAND"},
                 {"ACTION"},
                 {"OBJECT"},
                 {"MESSAGES", Table::Align::right, true},
                 {"DETAIL"}}};
    JsonLine json;
    read_audit(manager, options.selection, [&](const AuditEntry& entry) {
        if (!options.json) {
            const std::string time = to_string(entry.time);
            return table.add({time.substr(0, time.find('.')) + "Z", entry.user, entry.program, entry.action,
                              entry.object, entry.messages > 0 ? std::to_string(entry.messages) : "",
                              entry.detail});
        }
        json.number("number", entry.number)
            .time("time", entry.time)
            .text("user", entry.user)
            .number("uid", entry.uid);
        json.number("pid", entry.process).text("command", entry.program).text("action", entry.action);
        json.text("object", entry.object)
            .number("messages", entry.messages)
            .text("detail", entry.detail)
            .print();
    });
    table.print();
    return status(Exit::done);
}

}  // namespace

void add_audit(Command& qmadmin, const ManagerOption& manager) {
    const auto options = std::make_shared<AuditOptions>();
    AuditSelection& selection = options->selection;
    Command& command = qmadmin.subcommand("audit", "show who changed what, and when");
    command
        .describe(
            "Lists, oldest first, who changed definitions, rights, redirects or trust, and who moved, edited "
            "or "
            "discarded messages. Each entry was committed with its change. The trail holds no bodies or "
            "passwords, "
            "and keeps its latest 16 MiB. It needs dsp on the manager.")
        .example("See what was done to one queue", "qmadmin audit -m QM1 --object ORDERS");
    command.option(
        "--since", "AGE",
        [&selection](const std::string& age) { selection.newer_than = parse_duration(age); },
        "Only entries newer than this: 30m, 24h, 7d.");
    command.option("--user", "USER", selection.user, "Only this user's, by name or number.");
    command.option("--object", "NAME", selection.object, "Only those about this object.")
        .completes(Completion::queue);
    command.option(
        "--after", "NUMBER",
        [&selection](const std::string& number) {
            selection.after = static_cast<std::uint64_t>(parse_number("--after", number, 0));
        },
        "Only those after the entry with this number, for a job that ships the trail elsewhere.");
    command.flag("--json", options->json, "A line of JSON for each entry.");
    command.action([&manager, options] { return run_audit(manager, *options); });
}

}  // namespace qm::cli
