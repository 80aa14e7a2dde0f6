#include "libqm/admin/listener.h"
#include "libqm/base/installation.h"
#include "tools/common/forwarding.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/server_command.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    ServerCommand command{"runmqchi", "run a channel initiator", ServerCommand::Naming::option};
    command
        .describe(
            "Runs the manager's started and triggered channels, and retries them on time, without waiting "
            "for another command. It ends with the manager, or on SIGINT or SIGTERM.")
        .example("Keep a manager's channels moving", "runmqchi -m QM1 &");
    command.ignore_option("-q", "QUEUE", "The initiation queue. A channel's trigger needs none.");

    command.serve(Manager::Need::running, [](Manager& manager) {
        catch_interrupts();
        println("{}", banner());
        flush();
        initiate_channels(manager, warn_until_interrupted());
    });
    return command.run(argc, argv);
}
