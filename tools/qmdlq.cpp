#include "tools/common/job_commands.h"
#include "tools/qmdlq/subcommands.h"

using namespace qm::cli;

int main(int argc, char** argv) {
    Command command{"qmdlq", "see why messages failed, and retry, edit, archive or discard them"};
    command
        .describe(
            "A failed message is unresolved while it is on the dead-letter queue, or has a dead-letter "
            "header on any other. It is pending once it has been "
            "retried and until it is consumed or the next manager has acknowledged it, or archived. It keeps "
            "its id, its history and its retry count however often it fails.")
        .example("See what has failed, why, and the cure", "qmdlq summary -m QM1")
        .example("The same for every manager, in brief", "qmdlq summary --all-managers --brief")
        .example("Send home those that met a full queue",
                 "qmdlq retry -m QM1 --reason MQRC_Q_FULL --rate 100/s")
        .example("Take a retry back", "qmdlq undo 7 -m QM1")
        .example("Correct some bodies", "qmdlq edit -m QM1 --contains EURO --filter 'sed s/EURO/EUR/'")
        .example("Alert on any that is an hour old", "qmdlq check -m QM1 --warn 1 --crit 100 --max-age 1h");
    DeadLetterSource source{command};
    Views views{command, source};
    Changes changes{command, source};
    Edit edit{command, source};
    Check check{command, source};
    JobCommands jobs{source.manager_option()};
    jobs.add_to(command);
    return command.run(argc, argv);
}
