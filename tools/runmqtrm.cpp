#include <fmt/chrono.h>

#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "libqm/messages/trigger_monitor.h"
#include "tools/common/interrupt.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/common/shell.h"

using namespace qm;
using namespace qm::cli;

namespace {

constexpr int manager_ended = 10;
constexpr int failed = 20;

void log_event(std::string_view text) {
    println("{:%m/%d/%y  %H:%M:%S} : {}",
            fmt::localtime(std::chrono::system_clock::to_time_t(current_time())), text);
    flush();
}

/// The MQTMC2 holds text from a message, so the shell is given it as a value and never reads it.
void start_program(const TriggerMessage& trigger) {
    const std::string argument = trigger.to_mqtmc2();
    println("{} '{}' {}", printable(trigger.application), printable(argument),
            printable(trigger.environment));
    const ShellResult result =
        run_shell({.text = fmt::format("{} \"$1\" {}", trigger.application, trigger.environment),
                   .arguments = {argument}});
    if (!result.succeeded())
        throw Error{program_cannot_be_started,
                    fmt::format("the program of process {} failed: {}", trigger.process, result.ending()),
                    fmt::format("Its messages stay on {}.", printable(trigger.queue))};
}

/// Returns whether every program succeeded.
bool monitor_queue(Manager& manager, const std::string& queue, bool once) {
    TriggerMonitor monitor{manager, queue, once ? Duration{0} : GetOptions::forever, interrupted};
    catch_interrupts();
    log_event("IBM MQ trigger monitor started.");
    bool all_succeeded = true;
    while (!interrupted()) {
        println("{:_<50}", "");
        log_event("Waiting for a trigger message");
        if (!monitor.next()) break;
        std::optional<Error> failure;
        try {
            start_program(monitor.trigger());
        } catch (const Error& error) {
            if (error.exit() == Exit::io_error || error.reason() == Reason::q_mgr_not_available) throw;
            failure = error;
        }
        // Ctrl-C reaches the program too. The next monitor starts it again.
        if (failure && interrupted()) break;
        if (failure) {
            all_succeeded = false;
            report(*failure);
            if (const std::string moved_to = monitor.reject(*failure); !moved_to.empty())
                note("moved the trigger message to " + moved_to);
        } else {
            monitor.settle();
        }
        log_event(failure ? "Error starting triggered application." : "End of application trigger.");
    }
    log_event("IBM MQ trigger monitor ended.");
    return all_succeeded;
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"runmqtrm", "start programs when messages arrive on their queues"};
    command
        .describe(
            "Waits for trigger messages on an initiation queue. For each, it runs the APPLICID of the "
            "queue's PROCESS in /bin/sh, with an MQTMC2 as one argument and then ENVRDATA, and waits for it "
            "to end. With ENVRDATA('&') it does not wait.\n\n"
            "If the program fails, the trigger message goes to the dead-letter queue, unless one for that "
            "queue is there already. The messages that the program was started for stay on their queue.")
        .example("Start programs as messages come", "runmqtrm -m QM1 -q ORDERS.INITQ &")
        .example("From cron: start those that have messages waiting",
                 "runmqtrm -m QM1 -q ORDERS.INITQ --once")
        .exits(0, "It was interrupted or, with --once, every program succeeded.")
        .exits(manager_ended, "The queue manager was ended.")
        .exits(failed, "The initiation queue could not be read or, with --once, a program failed.")
        .usage_status(failed);
    ManagerOption manager_option;
    std::string queue = "SYSTEM.DEFAULT.INITIATION.QUEUE";
    bool once = false;
    manager_option.add_to(command);
    command.option("-q", "QUEUE", queue, "The initiation queue. Default: SYSTEM.DEFAULT.INITIATION.QUEUE")
        .completes(Completion::queue);
    command.flag("--once", once, "Start the programs that are due, and end");
    command.action([&] {
        try {
            Manager manager = manager_option.open();
            return monitor_queue(manager, queue, once) || !once ? 0 : failed;
        } catch (const std::exception&) {
            const Error error = current_error();
            report(error);
            return error.reason() == Reason::q_mgr_not_available ? manager_ended : failed;
        }
    });
    return command.run(argc, argv);
}
