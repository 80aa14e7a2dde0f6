#include "libqm/admin/health.h"
#include "tools/common/probe.h"

int main(int argc, char** argv) {
    qm::cli::ProbeCommand command{"chkmqhealthy", "check that a queue manager is healthy", qm::check_healthy};
    command
        .describe(
            "Succeeds if the manager is running and its definitions can be read. It waits for no other "
            "command. To check every message as well, use qmadmin verify.")
        .example("Check the manager of a container", "MQ_QMGR_NAME=QM1 chkmqhealthy");
    return command.run(argc, argv);
}
