#include "libqm/admin/life_cycle.h"
#include "libqm/base/version.h"
#include "tools/common/control.h"
#include "tools/common/forwarding.h"
#include "tools/common/output.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    std::string given_name;
    bool without_channels = false;

    ControlCommand command("strmqm", "start a queue manager");
    command
        .describe(
            "Lets a manager that endmqm ended take work again, and runs the channels that were waiting for "
            "it. "
            "No process is left running. Every message is still there, persistent or not.")
        .example("Start a manager again", "endmqm QM1 && strmqm QM1");
    command
        .option("QMGR", "", given_name, "The manager. Default: QM_NAME, else the one created with crtmqm -q.")
        .completes(Completion::manager);
    command.flag("-ns", without_channels,
                 "Do not run the channels now. The next command that needs them does.");
    command.add_quiet_flag();
    command.ignore_flag("-x", "Allow a standby instance.");
    command.ignore_flag("-si,-ss", "Start interactively, or as a service.");
    command.ignore_option("-d", "DETAIL", "How much to report.");

    command.control({ControlExit::running, ControlExit::unknown, ControlExit::no_space},
                    [&](const Home& home) {
                        const auto name = home.choose_manager(given_name);
                        if (!start_manager(home, checked_manager_name(name)))
                            return announce(ControlExit::running);
                        command.tell_of(name, "starting");
                        if (!without_channels) {
                            Manager manager(home, name);
                            warn_about(forward_after_change(manager));
                        }
                        command.tell_of(name, fmt::format("started using qmkit V{}", version()));
                        return ControlExit::done;
                    });
    return command.run(argc, argv);
}
