#include "libqm/admin/command_server.h"
#include "tools/common/output.h"
#include "tools/common/server_command.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    ServerCommand command{"endmqcsv", "end the command server", ServerCommand::Naming::argument};
    command
        .describe(
            "Makes the manager refuse remote administration, which is runmqsc with -c or -w, until strmqcsv "
            "or its next start.")
        .example("Refuse remote administration", "endmqcsv QM1");
    command.ignore_flag("-c,-i", "End it after the present command, or at once.");

    command.serve(Manager::Need::running, [](Manager& manager) {
        set_command_server(manager, false);
        say("IBM MQ command server ended.");
    });
    return command.run(argc, argv);
}
