#include "libqm/base/text.h"
#include "libqm/dead_letters/handler.h"
#include "tools/common/input.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/runmqdlq/log.h"

using namespace qm;
using namespace qm::cli;

namespace {

std::string located(const RulesTable::Fault& fault) {
    if (fault.place.line == 0) return fault.what;
    return fmt::format("line {}, column {}: {}", fault.place.line, fault.place.column, fault.what);
}

class RunHandler {
public:
    explicit RunHandler(Command& command);
    int run();

private:
    [[nodiscard]] RulesTable read_table() const;
    int handle(Manager& manager, const RulesTable& table) const;

    std::string queue_, manager_, file_ = "-";
    bool once_ = false, check_ = false, dry_run_ = false, json_ = false;
};

RunHandler::RunHandler(Command& command) {
    command.option("DLQ", "DLQ", queue_, "The queue to read (default: INPUTQ, or else the manager's DEADQ)")
        .may_be_empty()
        .completes(Completion::queue);
    Option& argument =
        command
            .option("QMGR", "QMGR", manager_, "The manager (default: INPUTQM, or else the default manager)")
            .completes(Completion::manager);
    command.option("-m", "QMGR", manager_, "The same").completes(Completion::manager).excludes(argument);
    command.option("-f,--file", "RULES", file_, "Read the table from this file, not from standard input")
        .completes(Completion::file);
    command.flag("--once", once_, "Do what is due and end, whatever WAIT says: for cron");
    command.flag("--check", check_, "Only check the table")
        .excludes(command.flag("--dry-run", dry_run_,
                               "Show the rule that each message has come to, and change nothing"));
    command.flag("--json", json_, "Log each action on each message as a line of JSON");
}

RulesTable RunHandler::read_table() const {
    if (file_ == "-" && is_terminal(Stream::input)) note("type the rules table, and then Ctrl-D");
    LineReader lines{Input{file_}};
    lines.limit(mqsc::longest_command);
    RulesReader reader;
    for (auto line = lines.next(); line && reader.feed(*line);) line = lines.next();
    RulesTable table = std::move(reader).finish();

    for (const auto& warning : table.warnings) warn(located(warning));
    for (const auto& fault : table.faults) note(located(fault));
    if (!table.faults.empty())
        throw Error{Exit::refused, fmt::format("the rules table has {}, so no message was touched",
                                               counted(table.faults.size(), "error"))};
    return table;
}

int RunHandler::run() {
    const RulesTable table = read_table();
    if (check_) {
        note(fmt::format("the table is valid, with {}", counted(table.rules.size(), "rule")));
        return status(Exit::done);
    }
    Manager manager{Home::from_environment(), manager_.empty() ? table.input_manager : manager_};
    return handle(manager, table);
}

int RunHandler::handle(Manager& manager, const RulesTable& table) const {
    HandlerLog log{table, json_, dry_run_};

    const bool names_queue = queue_.find_first_not_of(' ') != std::string::npos;
    HandlerOptions options{.queue = names_queue ? queue_ : table.input_queue, .dry_run = dry_run_};
    options.pace.cancelled = interrupted;

    if (log.shows_messages())
        options.log = [&](const storage::Batch& batch, const Handling& handling) {
            log.add(batch, handling);
        };
    Handler handler{manager, table, std::move(options)};

    catch_interrupts();
    log.announce(
        fmt::format("AMQ8708I: Dead-letter queue handler started to process INPUTQ({}).", handler.queue()));
    const HandlerReport first = handler.round();
    log.end_round(first);
    try {
        while (!once_ && !dry_run_ && handler.wait_for_work()) log.end_round(handler.round());
    } catch (const Error& error) {
        // These are the two ways in which an operator asks a handler to stop.
        if (error.reason() != Reason::get_inhibited && error.reason() != Reason::q_mgr_not_available) throw;
        note(error.summary());
    }
    log.announce("AMQ8709I: Dead-letter queue handler ending.");
    const bool unfinished = first.unmatched + first.no_header > 0 || interrupted();
    return status(once_ && !dry_run_ && unfinished ? Exit::partly_done : Exit::done);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"runmqdlq", "handle dead letters by a table of rules"};
    command
        .describe(
            "Reads a rules table in IBM MQ's language, checks it, and then retries, forwards, discards or "
            "ignores each message by the first rule that matches and is not used up.\n\n"
            "Attempts and their times are stored with each message. So they hold from one run to the next, "
            "and when a retried message fails again, and runs may overlap.")
        .example("Run until the table's WAIT ends it", "runmqdlq DLQ QM1 <dead-letters.rules")
        .example("Act on what is due, from cron", "runmqdlq -m QM1 --once <dead-letters.rules")
        .example("See what a table would do", "runmqdlq -m QM1 --dry-run <dead-letters.rules")
        .exits(0, "It ended normally.")
        .exits(3, "--once left messages that no rule will take, or that have no header.")
        .exits(65, "The table has errors, and no message was touched.")
        .exits(69, "There is no such manager or queue.");
    RunHandler handler{command};
    return command.action([&] { return handler.run(); }).run(argc, argv);
}
