#include "libqm/admin/command_server.h"
#include "tools/common/output.h"
#include "tools/common/server_command.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    ServerCommand command{"dspmqcsv", "show the command server's status", ServerCommand::Naming::argument};
    command
        .describe("Says whether the manager answers remote administration: Running or Stopped. See strmqcsv.")
        .example("Show the status", "dspmqcsv QM1");

    command.serve(Manager::Need::running, [](Manager& manager) {
        println("IBM MQ Command Server Status . . : {}",
                command_server_runs(manager) ? "Running" : "Stopped");
    });
    return command.run(argc, argv);
}
