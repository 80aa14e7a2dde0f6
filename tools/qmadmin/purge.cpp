#include "libqm/admin/purge.h"

#include "libqm/base/text.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/selection_options.h"
#include "tools/common/table.h"
#include "tools/qmadmin/subcommands.h"

namespace qm::cli {
namespace {

struct PurgeOptions {
    std::string pattern;
    bool dry_run = false;
    bool json = false;
    Confirmation confirmation;
    SelectionOptions selection;
};

void print_counts(const Purge& purge, bool json, bool done) {
    Table table{{{"QUEUE"},
                 {done ? "PURGED" : "MESSAGES", Table::Align::right},
                 {"HELD", Table::Align::right, true}}};
    for (const auto& [queue, found, purged, held] : purge.counts()) {
        if (json) {
            JsonLine{}
                .text("queue", queue)
                .number("found", found)
                .number("purged", purged)
                .number("held", held)
                .print();
        } else {
            table.add({queue, std::to_string(done ? purged : found), held > 0 ? std::to_string(held) : ""});
        }
    }
    table.print();
    flush();
}

std::uint64_t total_of(const Purge& purge, std::uint64_t Purge::Count::*member) {
    std::uint64_t total = 0;
    for (const Purge::Count& count : purge.counts()) total += count.*member;
    return total;
}

std::string purge_question(const Purge& purge, const Manager& manager) {
    constexpr std::size_t max_named = 10;
    std::vector<std::string> queues;
    for (const Purge::Count& count : purge.counts())
        if (count.found > 0) queues.push_back(fmt::format("{} ({})", count.queue, count.found));
    return fmt::format(
        "Discard {} from {} on {}?", counted(total_of(purge, &Purge::Count::found), "message"),
        queues.size() > max_named ? counted(queues.size(), "queue") : fmt::to_string(fmt::join(queues, ", ")),
        manager.name());
}

int run_purge(const ManagerOption& chosen, const PurgeOptions& options) {
    Manager manager = chosen.open();
    const Selection selection = options.selection.selection();
    IdChecklist ids{selection};
    Purge purge{manager, options.pattern, selection, [&](const MessageId& id) { ids.tick(id); }};
    if (purge.counts().empty())
        note(fmt::format("no local queue of {} matches {}", manager.name(), printable(options.pattern)));
    if (options.dry_run) {
        print_counts(purge, options.json, false);
        ids.require_all(options.pattern);
        return status(Exit::done);
    }
    if (total_of(purge, &Purge::Count::found) > 0)
        options.confirmation.require(purge_question(purge, manager));
    try {
        purge.run();
    } catch (const std::exception&) {
        print_counts(purge, options.json, true);
        throw;
    }
    print_counts(purge, options.json, true);
    if (const std::uint64_t held = total_of(purge, &Purge::Count::held))
        throw Error{Exit::partly_done,
                    fmt::format("left {} that a consumer or a channel holds", counted(held, "message")),
                    "Try again when it has finished. qmchannel status shows what is unacknowledged."};
    ids.require_all(options.pattern);
    return status(Exit::done);
}

}  // namespace

void add_purge(Command& qmadmin, const ManagerOption& manager) {
    const auto options = std::make_shared<PurgeOptions>();
    Command& command = qmadmin.subcommand("purge", "discard the messages of the queues that match a pattern");
    command
        .describe(
            "Discards the messages that are now on the matching local queues, and prints a count for each "
            "queue. It needs clr on them all, and browse for a selection, which applies to each queue. "
            "Messages that a consumer or a channel holds stay. A purge cannot be undone.")
        .example("See what would go", "qmadmin purge 'TEST.*' -m QM1 --dry-run")
        .example("Empty the queues after a test run", "qmadmin purge 'TEST.*' -m QM1 --yes")
        .example("Discard what is a week old", "qmadmin purge 'LOG.*' -m QM1 --older-than 7d --yes")
        .exits(status(Exit::partly_done), "Some messages were held, and stay.");
    command
        .option("PATTERN", "", options->pattern,
                "A queue's name, or a shell pattern in quotes. Only one that starts with SYSTEM. matches the "
                "SYSTEM queues.")
        .required()
        .completes(Completion::queue);
    command.flag("--dry-run", options->dry_run, "Print the counts, and discard nothing.");
    command.flag("--json", options->json, "A line of JSON for each queue.");
    options->confirmation.add_to(command);
    options->selection.add_to(command, SelectionOptions::Use::changing);
    command.action([&manager, options] { return run_purge(manager, *options); });
}

}  // namespace qm::cli
