#include "libqm/admin/life_cycle.h"
#include "tools/common/control.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    std::string name;

    ControlCommand command("dltmqm", "delete a queue manager");
    command
        .describe(
            "Deletes a manager with its definitions, its keys and all its messages, without asking. "
            "One that strmqm started, that holds messages or that is in use must be ended first.")
        .example("End a manager and delete it", "endmqm -i QM1 && dltmqm QM1");
    command.option("QMGR", "", name, "The manager.").required().completes(Completion::manager);
    command.add_quiet_flag();

    command.control({ControlExit::running, ControlExit::unknown}, [&](const Home& home) {
        delete_manager(home, checked_manager_name(name));
        command.tell_of(name, "deleted");
        return ControlExit::done;
    });
    return command.run(argc, argv);
}
