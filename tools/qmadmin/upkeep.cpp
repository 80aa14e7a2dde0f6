#include "libqm/admin/upkeep.h"

#include "libqm/admin/backup.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/qmadmin/subcommands.h"

namespace qm::cli {
namespace {

struct VerifyOptions {
    std::string backup;
    bool json = false;
};

int report_inspection(const std::string& subject, const Inspection& found, bool json,
                      const std::string& cure) {
    if (json) {
        JsonLine line;
        line.text("name", subject)
            .boolean("sound", found.problem_count == 0)
            .number("messages", found.messages);
        line.number("problem_count", found.problem_count).begin_array("problems");
        for (const std::string& problem : found.problems) line.text("", problem);
        line.end_array().print();
    } else {
        for (const std::string& problem : found.problems) println("{}", printable(problem));
        if (found.problem_count == 0)
            println("{} is sound, and holds {}", printable(subject), counted(found.messages, "message"));
    }
    if (found.problem_count == 0) return status(Exit::done);
    flush();
    throw Error{Reason::object_damaged,
                fmt::format("{} has {}", subject, counted(found.problem_count, "problem")), cure};
}

int run_verify(const ManagerOption& chosen, const VerifyOptions& options) {
    if (!options.backup.empty())
        return report_inspection(options.backup, verify_backup(options.backup), options.json,
                                 "Use another backup.");
    Manager manager = chosen.open(Manager::Need::any_state);
    return report_inspection(manager.name(), verify_manager(manager), options.json,
                             fmt::format("To keep all that can be read: qmadmin salvage -m {} --yes",
                                         shell_quoted(manager.name())));
}

}  // namespace

void add_verify(Command& qmadmin, const ManagerOption& manager) {
    const auto options = std::make_shared<VerifyOptions>();
    Command& command = qmadmin.subcommand("verify", "check the store, or a backup");
    command
        .describe(
            "Reads a snapshot of the whole store, and checks SQLite's structure, every checksum, depth and "
            "reference count, the order of the messages and the counts of those in flight. It prints a line "
            "for each problem, up to 100, with the queue and the ids of any messages that cannot be read. It "
            "changes nothing.")
        .example("Check a backup", "qmadmin verify QM1.backup")
        .exits(status(Exit::io_error), "It is damaged, or cannot be read.");
    command.option("FILE", "", options->backup, "Check this backup, and not a manager.")
        .completes(Completion::file);
    command.flag("--json", options->json, "The result as a line of JSON.");
    command.action([&manager, options] { return run_verify(manager, *options); });
}

void add_compact(Command& qmadmin, const ManagerOption& manager) {
    qmadmin.subcommand("compact", "give unused space back, and erase removed bodies")
        .describe(
            "Rewrites the store with only what is live, so that neither it nor its log holds any removed "
            "body. It needs room for a copy of what is live. Other commands wait meanwhile, and then go on.")
        .example("Shrink the store after a backlog has drained", "qmadmin compact -m QM1")
        .action([&manager] {
            Manager opened = manager.open(Manager::Need::any_state);
            const auto [before, after] = compact_manager(opened);
            note(fmt::format("compacted {} from {} to {} KiB", opened.name(), before / 1024, after / 1024));
            return status(Exit::done);
        });
}

}  // namespace qm::cli
