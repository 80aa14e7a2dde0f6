#include "libqm/admin/salvage.h"

#include <fmt/format.h>

#include <memory>

#include "libqm/base/text.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"
#include "tools/qmadmin/subcommands.h"

namespace qm::cli {
namespace {

struct SalvageOptions {
    bool dry_run = false;
    bool json = false;
    Confirmation confirmation;
};

void print_salvage(const SalvageReport& report) {
    for (const auto& [lane, loss] : report.losses.messages) {
        const std::string where = printable(storage::describe(lane));
        if (loss.ids.count() > 0) println("lost from {}: {}", where, loss.ids.text());
        if (const std::uint64_t unnamed = loss.messages - loss.ids.count())
            println("lost from {}: {}, ids unknown", where, counted(unnamed, "message"));
    }
    for (const auto& [kind, name] : report.losses.records)
        println("lost: the {} record '{}'", printable(kind), printable(name));
    if (report.unreadable_pages > 0)
        println(
            "lost: {} of the store; compare dmpmqcfg with your scripts, as definitions may have been there",
            counted(report.unreadable_pages, "page"));
    if (report.lost_commits > 0)
        println("lost: the last {}; messages that they put are gone, and those that they removed are back",
                counted(report.lost_commits, "commit"));
    for (const std::string& repair : report.repairs) println("{}", printable(repair));
}

void print_salvage_json(const SalvageReport& report) {
    JsonLine line;
    for (const auto& [lane, loss] : report.losses.messages) {
        line.text("type", "messages").text("queue", lane.queue).text("lane", lane.tag);
        line.number("count", loss.messages).begin_array("ids");
        for (const storage::IdRange& range : loss.ids.ranges())
            line.begin_object()
                .text("first", to_hex(range.first))
                .text("last", to_hex(range.last()))
                .end_object();
        line.end_array().print();
    }
    for (const auto& [kind, name] : report.losses.records)
        line.text("type", "record").text("kind", kind).text("name", name).print();
    for (const std::string& repair : report.repairs) line.text("type", "repair").text("text", repair).print();
    line.text("type", "store")
        .number("messages", report.messages)
        .number("unreadable_pages", report.unreadable_pages);
    line.number("lost_commits", report.lost_commits).text("damaged_files", report.kept.native()).print();
}

int run_salvage(const ManagerOption& chosen, const SalvageOptions& options) {
    Manager manager = chosen.open(Manager::Need::any_state);
    if (!options.dry_run)
        options.confirmation.require(
            fmt::format("Rebuild the store of {} from what can be read?", manager.name()));
    const auto report =
        salvage_manager(manager, options.dry_run ? SalvageMode::dry_run : SalvageMode::replace);
    if (!report) {
        note(fmt::format("{} is sound, so nothing has changed", manager.name()));
        return status(Exit::done);
    }
    options.json ? print_salvage_json(*report) : print_salvage(*report);
    flush();
    const std::string outcome =
        fmt::format("{}, with {}{}", manager.name(), counted(report->messages, "message"),
                    report->lost_anything() ? "" : " and nothing lost");
    note(options.dry_run
             ? fmt::format("would salvage {}", outcome)
             : fmt::format("salvaged {}; the damaged files are in {}", outcome, report->kept.native()));
    return status(report->lost_anything() ? Exit::partly_done : Exit::done);
}

}  // namespace

void add_salvage(Command& qmadmin, const ManagerOption& manager) {
    const auto options = std::make_shared<SalvageOptions>();
    Command& command = qmadmin.subcommand("salvage", "rebuild a damaged store from all that can be read");
    command
        .describe(
            "Builds a sound store from every row that passes its checksum, even in a file that was cut "
            "short, and prints what was lost. The damaged files are kept in the manager's folder. Commands "
            "that are using the manager fail with 75. A sound store is left as it is.")
        .example("See what a salvage would lose", "qmadmin salvage -m QM1 --dry-run")
        .example("Salvage the manager", "qmadmin salvage -m QM1 --yes")
        .exits(status(Exit::partly_done), "Something was lost.");
    command.flag("--dry-run", options->dry_run, "Print what would be lost, and change nothing.");
    command.flag("--json", options->json, "A line of JSON for each loss and repair, and one for the store.");
    options->confirmation.add_to(command);
    command.action([&manager, options] { return run_salvage(manager, *options); });
}

}  // namespace qm::cli
