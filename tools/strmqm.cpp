#include "libqm/admin/life_cycle.h"
#include "libqm/base/installation.h"
#include "libqm/base/text.h"
#include "libqm/base/version.h"
#include "libqm/define/services.h"
#include "tools/common/control.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

void check_command_level(const std::string& setting) {
    constexpr std::string_view key = "CMDLEVEL=";
    const auto level = setting.starts_with(key) ? parse_integer(setting.substr(key.size())) : std::nullopt;
    if (!level || level > parse_integer(ibm_command_level))
        throw Error{Exit::usage, fmt::format("-e cannot be '{}'", setting),
                    fmt::format("Give CMDLEVEL={} or a lower level.", ibm_command_level)};
}

ControlExit start(const ControlCommand& command, const Home& home, const std::string& name,
                  bool without_services) {
    if (!start_manager(home, name)) return announce(ControlExit::running);
    command.tell_of(name, "starting");
    if (!without_services) {
        Manager manager(home, name);
        for (const std::string& warning : start_controlled_services(manager)) warn(warning);
    }
    command.tell_of(name, fmt::format("started using qmkit V{}", version()));
    return ControlExit::done;
}

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    std::string given_name;
    bool without_services = false, resets = false;

    ControlCommand command("strmqm", "start a queue manager");
    command
        .describe(
            "Lets a manager that endmqm ended take work again, and runs the channels that were waiting for "
            "it. It starts the services that have CONTROL(QMGR), once START SERVICE has run them here, and "
            "no process of its own. Every message is still there, persistent or not.")
        .example("Start a manager again", "endmqm QM1 && strmqm QM1");
    command
        .option("QMGR", "", given_name, "The manager. Default: QM_NAME, else the one created with crtmqm -q.")
        .completes(Completion::manager);
    command.flag("-ns", without_services, "Start no service.");
    Option& reset = command.flag(
        "-c", resets,
        "Give the SYSTEM objects their first definitions again, and do not start. Messages stay.");
    const Option& level = command
                              .option("-e", "CMDLEVEL=LEVEL", check_command_level,
                                      "Check that the manager has this command level, and do not start.")
                              .excludes(reset);
    command.add_quiet_flag();
    command.ignore_flag("-x", "Allow a standby instance.");
    command.ignore_flag("-si,-ss", "Start interactively, or as a service.");
    command.ignore_option("-d", "DETAIL", "How much to report.");

    command.control(
        {ControlExit::running, ControlExit::unknown, ControlExit::no_space}, [&](const Home& home) {
            const auto name = home.choose_manager(given_name);
            checked_manager_name(name);
            if (resets) {
                command.tell(fmt::format("Default objects of queue manager '{}' : {} created or replaced.",
                                         name, reset_manager_defaults(home, name)));
            } else if (level.given()) {
                command.tell(fmt::format("The command level of queue manager '{}' is already {}.",
                                         describe_manager(home, name).name, ibm_command_level));
            } else {
                return start(command, home, name, without_services);
            }
            return ControlExit::done;
        });
    return command.run(argc, argv);
}
