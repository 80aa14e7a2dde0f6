#include "libqm/rights/audit.h"

#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/queues/expiry.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/common/table.h"
#include "tools/qmadmin/subcommands.h"

namespace qm::cli {
namespace {

/// Scattered messages must not make a line of JSON that nothing can read.
constexpr std::size_t max_ranges_in_json = 1000;

struct AuditOptions {
    AuditSelection selection;
    bool json = false;
    bool ids = false;
};

void for_each_range(Manager& manager, const AuditEntry& entry,
                    const std::function<void(const IdRange&)>& visit) {
    if (entry.messages == 0) return;
    read_audited_messages(
        manager, entry.number, [&](const AuditEntry& /*entry*/, const AuditedMessages& messages) {
            messages.list.for_each([&](const IdRange& range, const auto& /*failures*/) { visit(range); });
        });
}

void print_entry_json(Manager& manager, const AuditEntry& entry) {
    JsonLine json;
    json.number("number", entry.number).time("time", entry.time);
    json.text("user", entry.user).number("uid", entry.uid);
    json.number("pid", entry.process).text("command", entry.program).text("action", entry.action);
    json.text("object", entry.object).number("messages", entry.messages).text("detail", entry.detail);
    json.text("selection", entry.selection).begin_array("ids");
    std::size_t ranges = 0;
    for_each_range(manager, entry, [&](const IdRange& range) {
        if (++ranges <= max_ranges_in_json)
            json.begin_object().text("first", to_hex(range.first)).number("count", range.count).end_object();
    });
    json.end_array().boolean("more_ids", ranges > max_ranges_in_json).print();
}

void print_entry_ids(Manager& manager, const AuditEntry& entry) {
    for_each_range(manager, entry, [](const IdRange& range) {
        for (std::uint64_t step = 0; step < range.count; ++step) println("{}", to_hex(range.first + step));
    });
}

int run_audit(const ManagerOption& chosen, const AuditOptions& options) {
    Manager manager = chosen.open(Manager::Need::any_state);
    catch_up_with_expiry(manager);
    Table table{{{.heading = "TIME", .fit = Table::Fit::whole},
                 {"USER"},
                 {.heading = "COMMAND", .fit = Table::Fit::spare},
                 {"ACTION"},
                 {"OBJECT"},
                 {"MESSAGES", Table::Align::right, true, Table::Fit::whole, "MSGS"},
                 {.heading = "DETAIL", .fit = Table::Fit::prose}}};
    read_audit(manager, options.selection, [&](const AuditEntry& entry) {
        if (options.json) return print_entry_json(manager, entry);
        if (options.ids) return print_entry_ids(manager, entry);
        std::string detail = entry.detail;
        if (!entry.selection.empty())
            detail += fmt::format("{}({})", detail.empty() ? "" : " ", entry.selection);
        table.add({time_cell(entry.time), entry.user, entry.program, entry.action, entry.object,
                   entry.messages > 0 ? std::to_string(entry.messages) : "", detail});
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
            "or discarded messages, with their selection and their ids. Each entry was committed with its "
            "change. The trail holds no bodies or passwords, and keeps its latest 16 MiB of entries and 64 "
            "MiB of ids. It needs dsp on the manager, and browse on a queue to see its selections.")
        .example("See what was done to one queue", "qmadmin audit -m QM1 --object ORDERS")
        .example("List the messages discarded today",
                 "qmadmin audit -m QM1 --since 00:00 --action discard --ids");
    command.option(
        "--since", "AGE|TIME",
        [&selection](const std::string& text) { selection.since = parse_past_time("--since", text); },
        "Only entries newer than this: 30m, 7d, 09:30, 2030-01-31.");
    command.option("--action", "ACTION", selection.action,
                   "Only those with this action, such as retry or discard.");
    command.option("--user", "USER", selection.user, "Only this user's, by name or number.");
    command.option("--object", "NAME", selection.object, "Only those about this object.")
        .completes(Completion::queue);
    command.option(
        "--after", "NUMBER",
        [&selection](const std::string& number) {
            selection.after = static_cast<std::uint64_t>(parse_number("--after", number, 0));
        },
        "Only those after the entry with this number, for a job that ships the trail elsewhere.");
    exclusive({&command.flag("--json", options->json, "A line of JSON for each entry."),
               &command.flag("--ids", options->ids, "The id of each message that the entries are about.")});
    command.action([&manager, options] { return run_audit(manager, *options); });
}

}  // namespace qm::cli
