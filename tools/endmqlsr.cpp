#include "libqm/admin/listener.h"
#include "tools/common/output.h"
#include "tools/common/server_command.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    bool wait = false;
    ServerCommand command{"endmqlsr", "end a queue manager's listeners", ServerCommand::Naming::option};
    command
        .describe(
            "Ends each runmqlsr of the manager, and stops its listener objects. The manager may be running "
            "or ended, and need not have a listener.")
        .example("End a manager and its listeners", "endmqm QM1 && endmqlsr -w -m QM1");
    command.flag("-w", wait, "Return only once the processes have gone.");

    command.serve(Manager::Need::any_state, [&](Manager& manager) {
        const std::size_t ended = end_listeners(manager, wait);
        say(ended == 0 ? fmt::format("No IBM MQ listeners for queue manager '{}'.", manager.name())
                       : fmt::format("{} IBM MQ listeners will end shortly.", ended));
    });
    return command.run(argc, argv);
}
