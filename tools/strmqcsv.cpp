#include "libqm/admin/command_server.h"
#include "tools/common/output.h"
#include "tools/common/server_command.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    ServerCommand command{"strmqcsv", "start the command server", ServerCommand::Naming::argument};
    command
        .describe(
            "Lets the manager answer remote administration, which is runmqsc with -c or -w. No process is "
            "left running. The command server starts with its manager, unless SCMDSERV is MANUAL.")
        .example("Allow remote administration", "strmqcsv QM1");
    command.ignore_flag("-a",
                        "Refuse commands about authorities. Only the owner may change them in any case.");

    command.serve(Manager::Need::running, [](Manager& manager) {
        set_command_server(manager, true);
        say("IBM MQ command server started.");
    });
    return command.run(argc, argv);
}
