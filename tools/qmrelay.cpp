#include "tools/common/command.h"
#include "tools/qmrelay/relay.h"

using namespace qm;
using namespace qm::cli;

int main(int argc, char** argv) {
    RelaySettings settings;
    bool follow = false;
    Command command{"qmrelay", "carry spool files between hosts over NATS JetStream"};
    command
        .describe(
            "Sends each file in QM_HOME/spool that is addressed to a manager elsewhere to a replicated "
            "stream, and fetches the files for this QM_HOME's managers. It runs their channels too, so "
            "nothing else need run on the host. Packets stay sealed, and a sender keeps each message until "
            "the receiving manager has acknowledged it.\n\n"
            "Run one relay for each QM_HOME, and have the managers trust each other with qmchannel trust. "
            "The stream is created if it is missing. qmchannel status shows how the relay fares.")
        .example("Stay, as under systemd",
                 "qmrelay --follow --server nats://n1:4222,nats://n2:4222,nats://n3:4222")
        .example("Carry what waits and end, as from cron",
                 "qmrelay --server tls://nats.example.com:4222 --creds relay.creds")
        .exits(75,
               "No server could be used, the stream is full, a channel is stalled, or a relay is running.")
        .exits(77, "A server refused the credentials or a request.");
    command.flag("--follow", follow, "Stay, carry files as they come, and reconnect whenever it must");
    settings.add_to(command);
    command.action([&] {
        settings.complete();
        const Home home = Home::from_environment();
        if (!follow) return status(relay_once(home, settings) ? Exit::try_later : Exit::done);
        relay_until_interrupted(home, settings);
        return status(Exit::done);
    });
    return command.run(argc, argv);
}
