#include "libqm/admin/open_work.h"
#include "libqm/manager/manager.h"
#include "tools/common/control.h"
#include "tools/common/output.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    std::string name;
    bool all = false, external = false, other_kinds = false;
    ControlCommand command("dspmqtrn", "list unsettled transactions", ControlExit::bad_arguments);
    command
        .describe(
            "Lists the transactions that are in doubt. In qmkit these are the channels that have sent "
            "messages and had no answer yet. They settle by themselves when it comes, or by RESOLVE CHANNEL.")
        .example("List all unsettled work, of which there may be none", "dspmqtrn -m QM1 -a || [ $? = 102 ]");
    command.option("-m", "QMGR", name, "The manager, if not the default one.").completes(Completion::manager);
    command.flag("-a,-q", all, "Also each queue of which a consumer holds messages.");
    command.flag("-e", external, "Those whose outcome another party knows. This is the default.");
    command.flag("-i,-h", other_kinds, "Those that the manager coordinates, or has guessed at. It has none.");

    command.control({ControlExit::unknown, ControlExit::not_available, ControlExit::no_transactions},
                    [&](const Home& home) {
                        Manager manager{home, name};
                        std::size_t number = 0;
                        for (const OpenWork& work : open_work(manager)) {
                            if (all) {
                                println("TranNum(0,{})\n   TRANSTATE({})", ++number,
                                        work.is_in_doubt() ? "PREPARED" : "ACTIVE");
                            } else if (work.is_in_doubt() && (external || !other_kinds)) {
                                println("AMQ7056I: Transaction number 0,{} is in-doubt.", ++number);
                            } else {
                                continue;
                            }
                            if (work.is_in_doubt())
                                println("   CHANNEL({}) RQMNAME({})", work.channel, work.peer);
                            println("   OBJECT({})", work.queue);
                        }
                        return number == 0 ? announce(ControlExit::no_transactions) : ControlExit::done;
                    });
    return command.run(argc, argv);
}
