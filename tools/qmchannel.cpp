#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/channels/follow.h"
#include "libqm/channels/rotate_key.h"
#include "libqm/transport/peers.h"
#include "tools/common/forwarding.h"
#include "tools/common/interrupt.h"
#include "tools/common/json.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/common/table.h"
#include "tools/qmchannel/status_view.h"

using namespace qm;
using namespace qm::cli;

namespace {

struct ChannelCommand {
    int run() const;
    int show_peers() const;
    int rotate() const;
    int map(std::string_view target) const;
    int change_trust(const std::function<void(Manager&)>& change) const;

    ManagerOption manager;
    bool follow = false, resend = false, json = false;
    std::string name, key, connection;
};

int ChannelCommand::run() const {
    const Home home = Home::from_environment();
    std::vector<std::string> named;
    if (!manager.name().empty()) {
        Manager opened = manager.open();
        own_public_key(opened);  // Fails, as any other command would, if the manager cannot be used.
        named.push_back(opened.name());
    }
    if (follow) catch_interrupts();
    const ForwardReport report = run_channels(home, named.empty() ? home.managers() : named,
                                              resend ? Timers::ignored : Timers::respected);
    warn_about(report);
    if (!follow) {
        if (is_terminal(Stream::error))
            note(fmt::format("sent {}, received {}", report.sent, report.received));
        return status(report.stalls.empty() ? Exit::done : Exit::try_later);
    }
    follow_channels(home, named, warn_until_interrupted(report));
    return status(Exit::done);
}

int ChannelCommand::show_peers() const {
    Manager opened = manager.open(Manager::Need::any_state);
    Table table{{{"PEER"}, {"KEY"}}};
    for (const TrustedPeer& peer : trusted_peers(opened)) {
        json ? JsonLine{}.text("name", peer.name).text("key", key_text(peer.key)).print()
             : table.add({peer.name, key_text(peer.key)});
    }
    table.print();
    return status(Exit::done);
}

int ChannelCommand::rotate() const {
    Manager opened = manager.open(Manager::Need::any_state);
    const KeyRotation rotation = rotate_key(opened);
    println("{}", key_text(rotation.key));
    flush();
    note(fmt::format("{} has a new key. Back it up again, as older backups hold the old one", opened.name()));
    for (const std::string& peer : rotation.peers)
        note(fmt::format(
            "messages to and from {} wait until this is run on its host:\nqmchannel trust {} {} -m {}", peer,
            shell_quoted(opened.name()), key_text(rotation.key), shell_quoted(peer)));
    if (rotation.in_flight > 0)
        note(
            fmt::format("{} in flight will go again if the peer says that it lacks them. One that runs 0.1.0 "
                        "cannot say, and its channel will then stall",
                        counted(rotation.in_flight, "message")));
    return status(Exit::done);
}

int ChannelCommand::map(std::string_view target) const {
    if (!manager.name().empty())
        return change_trust([&](Manager& opened) { map_connection(opened, connection, target); });
    const Home home = Home::from_environment();
    map_connection(home, connection, target);
    warn_about(retry_stalled_channels(home));
    return status(Exit::done);
}

int ChannelCommand::change_trust(const std::function<void(Manager&)>& change) const {
    Manager opened = manager.open(Manager::Need::any_state);
    change(opened);
    Connection{opened}.forward_change();
    return status(Exit::done);
}

}  // namespace

int main(int argc, char** argv) {
    ChannelCommand given;
    Command command{"qmchannel", "run channels, see their state, and trust other hosts"};
    command
        .describe(
            "Channels carry messages between managers as sealed files in QM_HOME/spool. Inside one QM_HOME "
            "every command runs them as needed. To reach another host, trust its manager's key, carry the "
            "files by any means, and use qmchannel run to take in what arrives and to send again what was "
            "lost.")
        .example("See why messages are waiting", "qmchannel status -m QM1")
        .example("Run every channel once, as from cron", "qmchannel run")
        .example("Let a production CONNAME mean a manager here", "qmchannel map 'mq2.example.com(1414)' QM2")
        .exits(75, "For run and status: a channel is stalled. For status also: a job is interrupted.");
    given.manager.add_to(command);

    Command& run = command.subcommand("run", "run the channels of one manager, or of all in QM_HOME");
    run.flag("--follow", given.follow, "Stay, and run them whenever there is work");
    run.flag("--resend", given.resend,
             "Wait for no timer: retry stalled channels, and send unacknowledged packets again");
    run.action([&] { return given.run(); });

    Command& show = command.subcommand("status", "show each channel's state, backlog, trouble and cure");
    show.flag("--json", given.json, "One JSON object for each channel");
    given.manager.add_all_to(show);
    show.action([&] { return show_channel_status(given.manager, given.json); });

    command.subcommand("key", "print the manager's public key").action([&] {
        Manager manager = given.manager.open(Manager::Need::any_state);
        println("{}", key_text(own_public_key(manager)));
        return status(Exit::done);
    });

    command.subcommand("rotate-key", "give the manager a new key, and print it")
        .describe(
            "Managers of this QM_HOME follow at once. Each on another host must be told to trust the new "
            "key, and messages wait until then. Those in flight arrive once. If the peer runs 0.1.0, a "
            "channel that has any stalls instead.")
        .action([&] { return given.rotate(); });

    Command& add = command.subcommand("trust", "exchange messages with a manager on another host");
    add.option("NAME", "NAME", given.name, "The other manager's name").required();
    add.option("KEY", "KEY", given.key, "What qmchannel key prints for it").required();
    add.action([&] {
        return given.change_trust([&](Manager& manager) {
            trust(manager, {given.name, parse_key(given.key)});
        });
    });

    Command& drop = command.subcommand("untrust", "forget a peer's key");
    drop.option("NAME", "NAME", given.name, "The other manager's name").required();
    drop.action([&] { return given.change_trust([&](Manager& manager) { untrust(manager, given.name); }); });

    Command& peers = command.subcommand("peers", "list the trusted managers on other hosts");
    peers.flag("--json", given.json, "One JSON object for each peer");
    peers.action([&] { return given.show_peers(); });

    Command& map =
        command.subcommand("map", "make a CONNAME mean a manager, for one manager or for all in QM_HOME");
    map.option("CONNAME", "CONNAME", given.connection, "host or host(port), as in the sender's definition")
        .required();
    map.option("QMGR", "QMGR", given.name, "A manager of this QM_HOME, or a trusted peer")
        .required()
        .completes(Completion::manager);
    map.action([&] { return given.map(given.name); });

    Command& unmap = command.subcommand("unmap", "remove what map made");
    unmap.option("CONNAME", "CONNAME", given.connection, "As it was given to map").required();
    unmap.action([&] { return given.map(""); });

    return command.run(argc, argv);
}
