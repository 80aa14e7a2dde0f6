#include "libqm/base/text.h"
#include "libqm/channels/follow.h"
#include "tools/common/command.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"

using namespace qm;
using namespace qm::cli;

int main(int argc, char** argv) {
    constexpr int failed = 20;
    std::string channel;
    std::string manager_name;
    Command command{"runmqchl", "run a channel in the foreground"};
    command
        .describe(
            "Starts the channel, and carries its messages until it is stopped, has been idle for its "
            "DISCINT, or stalls. The channel stays started afterwards, so later commands go on carrying its "
            "messages.")
        .example("Run a channel beside a script", "runmqchl -c QM1.QM2 -m QM1 &")
        .exits(0, "The channel ended normally.")
        .exits(failed, "The channel could not start, or stalled.")
        .usage_status(failed);
    command.option("-c", "CHANNEL", channel, "The sender, server or requester channel")
        .required()
        .completes(Completion::channel);
    command.option("-m", "QMGR", manager_name, "The queue manager").completes(Completion::manager);
    command.action([&] {
        const std::string name = printable(channel);
        try {
            Manager manager{Home::from_environment(), manager_name};
            catch_interrupts();
            println("AMQ9002I: Channel '{}' is starting.", name);
            flush();
            attend_channel(manager, channel, interrupted);
        } catch (const std::exception&) {
            report(current_error());
            println("AMQ9999E: Channel '{}' ended abnormally.", name);
            return failed;
        }
        println("AMQ9001I: Channel '{}' ended normally.", name);
        return 0;
    });
    return command.run(argc, argv);
}
