#include <algorithm>
#include <map>

#include "libqm/base/text.h"
#include "libqm/mqsc/dump.h"
#include "tools/common/command.h"
#include "tools/common/output.h"

namespace {

constexpr int not_dumped = 20;

std::string object_type_called(const std::string& word) {
    const std::map<std::string, std::string> short_forms = {
        {"all", ""},          {"q", "QUEUE"},       {"chl", "CHANNEL"},
        {"clcn", "CLNTCONN"}, {"lstr", "LISTENER"}, {"nl", "NAMELIST"},
        {"prcs", "PROCESS"},  {"srvc", "SERVICE"},  {"top", "TOPIC"}};
    const auto found = short_forms.find(word);
    return found == short_forms.end() ? qm::to_upper(word) : found->second;
}

qm::mqsc::DumpOptions::Layout layout_called(const std::string& word) {
    using enum qm::mqsc::DumpOptions::Layout;
    if (word == "1line") return one_line;
    if (word == "2line") return two_lines;
    if (word == "grtmqmaut") return grtmqmaut;
    return word == "setmqaut" ? setmqaut : line_per_attribute;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace qm::cli;
    qm::mqsc::DumpOptions options;
    std::string name;
    std::string type = "all";
    std::string remote;
    std::vector<std::string> parts;
    std::string layout = "mqsc";
    Command command{"dmpmqcfg", "print a queue manager's configuration as MQSC"};
    command
        .describe(
            "Prints a script that runmqsc can run on a new manager to make the same definitions, "
            "subscriptions, channel authentication records and authority records. "
            "Redirects, routing tasks, reroute templates and CONNAME maps are on lines that start with "
            "*qmkit, which IBM's runmqsc takes for comments. "
            "It holds no times, depths or ids, so two dumps differ only where the configurations do. "
            "Messages, channel states, keys and passwords are not in it. The manager need not be running.")
        .example("Copy a configuration", "dmpmqcfg -m QM1 | runmqsc QM2")
        .example("Compare two managers' queues",
                 "diff <(dmpmqcfg -m QM1 -t queue -o 1line) <(dmpmqcfg -m QM2 -t queue -o 1line)")
        .exits(0, "the configuration was printed")
        .exits(not_dumped, "it could not be read or written")
        .usage_status(not_dumped);
    command.option("-m", "QMGR", name, "the queue manager, if not the default one")
        .completes(Completion::manager);
    command.flag("-a", options.all_attributes, "include the attributes that have their default values");
    command.option("-t", "TYPE", type, "only objects of this type")
        .one_of({"all",      "qmgr", "queue",    "q",   "channel",  "chl",     "clntconn", "clcn",
                 "listener", "lstr", "namelist", "nl",  "process",  "prcs",    "service",  "srvc",
                 "topic",    "top",  "policy",   "sub", "authinfo", "comminfo"});
    command.option("-n", "NAME", options.name, "only this name, or those that start with it if it ends in *");
    command.option("-x", "PART", parts, "only this part; may be repeated. There is never a policy.")
        .one_of({"all", "object", "sub", "chlauth", "authrec", "policy", "qmkit"});
    command
        .option(
            "-o", "LAYOUT", [&](const std::string& word) { layout = word; },
            "a line for each attribute, one or two lines for each command, the authority records as commands "
            "for a shell or for IBM i, or the policies. The last -o counts.")
        .one_of({"mqsc", "1line", "2line", "setmqaut", "grtmqmaut", "setmqspl"});
    command.option("-r", "QMGR", remote, "dump this manager of QM_HOME instead")
        .completes(Completion::manager);
    command.ignore_flag("-z", "suppress warnings");
    command.ignore_option("-c,-q,-s,-u,-w", "VALUE",
                          "the connection, reply queue, sequence number, user and wait");
    command.action([&] {
        options.object_type = object_type_called(type);
        options.layout = layout_called(layout);
        const auto wants = [&](std::string_view part) {
            return parts.empty() || std::ranges::count(parts, "all") + std::ranges::count(parts, part) > 0;
        };
        options.objects = wants("object");
        options.subscriptions = wants("sub");
        options.channel_rules = wants("chlauth");
        options.authorities = wants("authrec");
        options.own_objects = wants("qmkit");
        try {
            qm::Manager manager{qm::Home::from_environment(), remote.empty() ? name : remote,
                                qm::Manager::Need::any_state};
            if (layout != "setmqspl") write(dump_configuration(manager, options));
            flush_durably();
            return 0;
        } catch (const std::exception&) {
            report(qm::current_error());
            return not_dumped;
        }
    });
    return command.run(argc, argv);
}
