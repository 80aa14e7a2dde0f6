#include "libqm/admin/life_cycle.h"
#include "libqm/define/services.h"
#include "tools/common/control.h"
#include "tools/common/output.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    std::string name;
    bool quiesce = false, wait = false, immediate = false, preemptive = false;

    ControlCommand command("endmqm", "end a queue manager");
    command
        .describe(
            "Makes a manager refuse work, with reason 2059, until strmqm. Its messages stay, and messages "
            "for it wait on their senders' transmission queues. Services with CONTROL(QMGR) are stopped.\n\n"
            "In every mode a transaction that is under way finishes first, and the manager has ended when "
            "the command returns. The modes differ only in what is printed and in the status that dspmq "
            "shows.")
        .example("End a manager", "endmqm -w QM1");
    command.option("QMGR", "", name, "The manager.").required().completes(Completion::manager);
    exclusive({&command.flag("-c", quiesce, "Quiesce: \"Ended normally\". This is the default."),
               &command.flag("-w", wait, "Quiesce and wait: \"Ended normally\"."),
               &command.flag("-i", immediate, "\"Ended immediately\"."),
               &command.flag("-p", preemptive, "\"Ended pre-emptively\".")});
    command.add_quiet_flag();
    command.ignore_flag("-r,-s", "Reconnect clients, or switch to a standby instance.");
    command.ignore_option("-t,-tp", "SECONDS", "The time within which to end.");

    command.control({ControlExit::unknown, ControlExit::not_available}, [&](const Home& home) {
        const auto how = preemptive  ? ManagerStatus::ended_preemptively
                         : immediate ? ManagerStatus::ended_immediately
                                     : ManagerStatus::ended_normally;
        if (!end_manager(home, checked_manager_name(name), how)) return announce(ControlExit::not_available);
        Manager manager{home, name, Manager::Need::any_state};
        for (const std::string& warning : stop_controlled_services(manager)) warn(warning);
        if (wait) {
            command.tell(fmt::format("Waiting for queue manager '{}' to end.", name));
            command.tell_of(name, "ended");
        } else if (how == ManagerStatus::ended_normally) {
            command.tell(
                "Quiesce request accepted. The queue manager will stop when all outstanding work\nis "
                "complete.");
        } else {
            command.tell_of(name, "ending");
            command.tell_of(name, "ended");
        }
        return ControlExit::done;
    });
    return command.run(argc, argv);
}
