#include "libqm/admin/listener.h"
#include "libqm/base/installation.h"
#include "libqm/base/text.h"
#include "libqm/transport/peers.h"
#include "tools/common/forwarding.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/server_command.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    std::int64_t port = Endpoint::default_port;
    ServerCommand command{"runmqlsr", "run a listener", ServerCommand::Naming::option};
    command
        .describe(
            "While it runs, CONNAME('localhost(PORT)') means this manager, and the manager's channels move "
            "their messages without waiting for another command. It opens no socket. It outlasts endmqm, "
            "and ends on endmqlsr, dltmqm, SIGINT or SIGTERM.")
        .example("Let channels find a manager on a port", "runmqlsr -m QM2 -t tcp -p 1415 &");
    command.option(
        "-p", "PORT",
        [&](const std::string& text) {
            port = parse_integer(text).value_or(0);
            if (port < 1 || port > 65535)
                throw Error{Exit::usage, fmt::format("'{}' is not a port", text), "Give 1 to 65535."};
        },
        "The port. Default: 1414.");
    command.option(
        "-t", "tcp",
        [](const std::string& text) {
            if (to_lower(text) != "tcp")
                throw Error{Exit::usage, fmt::format("there is no listener for {}", text), "Use -t tcp."};
        },
        "The protocol.");
    command.ignore_option("-i", "ADDRESS", "The address to listen on.");
    command.ignore_option("-b", "COUNT", "How many connections may wait.");
    command.ignore_flag("-r", "Run as a process of the manager's own.");

    command.serve(Manager::Need::any_state, [&](Manager& manager) {
        catch_interrupts();
        println("{}", banner());
        flush();
        listen(manager, port, warn_until_interrupted());
    });
    return command.run(argc, argv);
}
