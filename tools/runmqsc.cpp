#include "tools/common/command.h"
#include "tools/runmqsc/diff.h"
#include "tools/runmqsc/reference.h"
#include "tools/runmqsc/run.h"

int main(int argc, char** argv) {
    using namespace qm::cli;
    MqscOptions options;
    Command command{"runmqsc", "run MQSC commands on a queue manager"};
    command
        .describe(
            "Reads MQSC commands from standard input or a file, and runs each in turn. A command that fails "
            "does not stop the script. Standard output has IBM MQ's layout and message ids. Standard error "
            "adds the line, cause and cure of a failure, and names the settings that are stored but have no "
            "effect.\n\n"
            "A result is printed only once its change is on disk. On a terminal there is line editing, "
            "history, and completion with Tab.")
        .example("Define a queue", "echo 'DEFINE QLOCAL(ORDERS) MAXDEPTH(100000)' | runmqsc QM1")
        .example("See what a script would change", "runmqsc --idempotent --dry-run -f setup.mqsc QM1")
        .example("Find drift", "runmqsc --diff -f setup.mqsc QM1")
        .example(
            "List the queues that hold messages",
            "echo 'DISPLAY QLOCAL(*) WHERE(CURDEPTH GT 0)' | runmqsc --json QM1 | jq -r .attributes.QUEUE")
        .exits(0, "every command succeeded")
        .exits(mqsc_differs, "--diff found a difference")
        .exits(mqsc_command_failed, "a command failed or had a syntax error")
        .exits(mqsc_not_run, "the script could not be run, or not to its end")
        .usage_status(mqsc_not_run);
    command.option("QMGR", "QMGR", options.manager, "the queue manager, if not the default one")
        .completes(Completion::manager);
    command.option("-f", "FILE", options.file, "read the commands from this file")
        .completes(Completion::file);
    command.flag("-e", options.no_echo, "do not copy the commands to the output");
    auto& verify =
        command.flag("-v", options.settings.verify_only, "check the syntax, which needs no manager");
    command.flag("--json", options.json, "print one JSON object for each result, and nothing else");
    command.flag("--idempotent", options.settings.idempotent,
                 "let a command succeed if its work is done already, and say changed or unchanged for each");
    bool diff = false;
    exclusive(
        {&verify,
         &command.flag("--dry-run", options.settings.dry_run, "show what would change, and change nothing"),
         &command.flag(
             "--diff", diff,
             "list how the manager differs from a new one that has run the script, and change nothing")});
    command.option(
        "--insert", "NAME=VALUE",
        [&](const std::string& setting) { qm::add_insert(options.inserts, setting); },
        "replace +NAME+ in the script's values, as crtmqm -iv does");
    bool attributes = false;
    command.flag("--attributes", attributes,
                 "print the table of every attribute, in Markdown, and run nothing");
    command.group("Remote administration, of a manager in QM_HOME");
    command.flag("-c", options.as_client,
                 "connect as a client, which needs the command server: see strmqcsv");
    command.option("-u", "USER", options.user, "skip the first line of piped input, which is the password");
    command.option("-w", "SECONDS", options.wait, "the same; there is never a wait");
    command.action([&] {
        if (diff) return diff_mqsc(options);
        if (!attributes) return run_mqsc(options);
        print_attribute_reference();
        return 0;
    });
    return command.run(argc, argv);
}
