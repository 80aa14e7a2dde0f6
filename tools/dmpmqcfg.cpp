#include <map>

#include "libqm/base/text.h"
#include "libqm/mqsc/dump.h"
#include "tools/common/command.h"
#include "tools/common/output.h"

namespace {

constexpr int not_dumped = 20;

std::string object_type_called(const std::string& word) {
    const std::map<std::string, std::string> short_forms = {
        {"all", ""},          {"q", "QUEUE"},     {"chl", "CHANNEL"},  {"clcn", "CLNTCONN"},
        {"lstr", "LISTENER"}, {"nl", "NAMELIST"}, {"prcs", "PROCESS"}, {"srvc", "SERVICE"}};
    const auto found = short_forms.find(word);
    return found == short_forms.end() ? qm::to_upper(word) : found->second;
}

qm::mqsc::DumpOptions::Layout layout_called(const std::string& word) {
    using enum qm::mqsc::DumpOptions::Layout;
    if (word == "1line") return one_line;
    if (word == "2line") return two_lines;
    return word == "setmqaut" ? setmqaut : line_per_attribute;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace qm::cli;
    qm::mqsc::DumpOptions options;
    std::string name;
    std::string type = "all";
    std::string part = "all";
    std::string layout = "mqsc";
    bool quiet = false;
    Command command{"dmpmqcfg", "print a queue manager's configuration as MQSC"};
    command
        .describe(
            "Prints a script that runmqsc can run on a new manager to make the same definitions, "
            "subscriptions, channel authentication records and authority records. "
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
        .one_of({"all",     "qmgr",     "queue", "q",        "channel",  "chl",     "clntconn",
                 "clcn",    "listener", "lstr",  "namelist", "nl",       "process", "prcs",
                 "service", "srvc",     "topic", "sub",      "authinfo", "comminfo"});
    command.option("-n", "NAME", options.name, "only this name, or those that start with it if it ends in *");
    command.option("-x", "PART", part, "only this part")
        .one_of({"all", "object", "sub", "chlauth", "authrec"});
    command
        .option("-o", "LAYOUT", layout,
                "a line for each attribute, one or two lines for each command, or the authority records as "
                "setmqaut commands")
        .one_of({"mqsc", "1line", "2line", "setmqaut"});
    command.flag("-z", quiet, "suppress warnings, of which there are none");
    command.action([&] {
        options.object_type = object_type_called(type);
        options.layout = layout_called(layout);
        options.objects = part == "all" || part == "object";
        options.subscriptions = part == "all" || part == "sub";
        options.channel_rules = part == "all" || part == "chlauth";
        options.authorities = part == "all" || part == "authrec";
        try {
            qm::Manager manager{qm::Home::from_environment(), name, qm::Manager::Need::any_state};
            write(dump_configuration(manager, options));
            flush_durably();
            return 0;
        } catch (const std::exception&) {
            report(qm::current_error());
            return not_dumped;
        }
    });
    return command.run(argc, argv);
}
