#include "libqm/admin/health.h"
#include "tools/common/probe.h"

int main(int argc, char** argv) {
    qm::cli::ProbeCommand command{"chkmqstarted", "check that a queue manager has started",
                                  qm::check_started};
    command.describe("Succeeds if the manager exists and has not been ended.")
        .example("Wait for a manager that another script creates",
                 "until chkmqstarted -m QM1; do sleep 1; done");
    return command.run(argc, argv);
}
