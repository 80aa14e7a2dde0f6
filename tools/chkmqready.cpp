#include "libqm/admin/health.h"
#include "tools/common/probe.h"

int main(int argc, char** argv) {
    qm::cli::ProbeCommand command{"chkmqready", "check that a queue manager is ready for work",
                                  qm::check_ready};
    command
        .describe(
            "Succeeds if the manager is healthy, and its store can be locked for a put within QM_LOCK_WAIT. "
            "It changes nothing.")
        .example("Put only if the manager is ready", "chkmqready -m QM1 && qmput ORDERS QM1 --body ping");
    return command.run(argc, argv);
}
