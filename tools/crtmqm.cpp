#include "libqm/admin/life_cycle.h"
#include "libqm/admin/sharing.h"
#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"
#include "libqm/rights/accounts.h"
#include "tools/common/control.h"
#include "tools/common/output.h"
#include "tools/crtmqm/initial_scripts.h"

namespace qm::cli {
namespace {

/// A value that the attribute table refuses is bad usage.
std::string checked_attribute(ObjectType type, std::string_view attribute, const std::string& value) {
    try {
        return canonical_value(*find_attribute(type, attribute), value);
    } catch (const BadValue& error) {
        throw Error(Exit::usage, error.what());
    }
}

void add_manager_settings(Command& command, ManagerSettings& settings) {
    const auto sets = [&settings](const char* attribute) {
        return [&settings, attribute](const std::string& value) {
            settings.attributes.emplace_back(attribute,
                                             checked_attribute(ObjectType::manager, attribute, value));
        };
    };
    const auto set_port = [&settings](const std::string& value) {
        settings.port = parse_integer(checked_attribute(ObjectType::listener, "PORT", value));
    };
    command.flag("-q", settings.make_default, "Make it the manager that is used when none is named.");
    command.option("-u", "QUEUE", sets("DEADQ"), "The dead-letter queue (DEADQ). This does not define it.");
    command.option("-d", "QUEUE", sets("DEFXMITQ"), "The default transmission queue (DEFXMITQ).");
    command.option("-c", "TEXT", sets("DESCR"), "A description (DESCR).").may_be_empty();
    command.option(
        "-p", "PORT", set_port,
        "Define a listener, so that CONNAME('localhost(PORT)') means this manager. No socket is opened.");
    command.group("Stored and shown by DISPLAY QMGR, with no other effect");
    command.option("-h", "COUNT", sets("MAXHANDS"), "MAXHANDS.");
    command.option("-t", "MILLISECONDS", sets("TRIGINT"), "TRIGINT.");
    command.option("-x", "COUNT", sets("MAXUMSGS"), "MAXUMSGS.");
}

void ignore_server_settings(ControlCommand& command) {
    command.ignore_flag("-lc,-ll,-lla,-lln", "The kind of log. Every commit is synced to the store itself.");
    command.ignore_option("-lf,-lp,-ls", "COUNT", "The size and number of log files.");
    command.ignore_option("-ld,-md", "FOLDER", "Where the log and the data go. Both are under QM_HOME.");
    command.ignore_option("-oa", "MODE", "Whether authorities belong to groups or users.");
    command.ignore_option("-g", "GROUP", "The group that may run applications.");
    command.ignore_option("-ii", "PATH", "Settings for qm.ini, which qmkit does not have.");
    command.ignore_flag("-sa,-sax,-si,-ss", "How the manager starts. It has no process.");
}

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    std::string name;
    std::string script_path;
    ManagerSettings settings;

    ControlCommand command("crtmqm", "create a queue manager");
    command
        .describe(
            "Creates a queue manager in QM_HOME, with its store, its keys and the SYSTEM objects, whole or "
            "not "
            "at all. It is private to its owner, and usable at once: strmqm is allowed but not needed.")
        .example("Create a manager with a dead-letter queue", "crtmqm -u SYSTEM.DEAD.LETTER.QUEUE QM2")
        .example("Create the default manager, which channels can reach at localhost(1415)",
                 "crtmqm -q -p 1415 QM3");
    command.option("QMGR", "", name, "The new manager's name: up to 48 of A-Z a-z 0-9 . / _ %").required();
    command.add_quiet_flag();
    command
        .option("-ic", "PATH", script_path,
                "Run this MQSC file, or this folder's *.mqsc files, on the new manager. They run once, and "
                "not at each strmqm.")
        .completes(Completion::file);
    command.option(
        "--group", "GROUP", [&](const std::string& group) { settings.group = require_group(group); },
        "Share it with this group, given by name or number. Members hold only what setmqaut grants them.");
    add_manager_settings(command, settings);
    ignore_server_settings(command);

    command.control({ControlExit::exists, ControlExit::no_space}, [&](const Home& home) {
        std::vector<std::filesystem::path> scripts;
        if (!script_path.empty()) scripts = find_initial_scripts(script_path);
        const auto objects = create_manager(home, checked_manager_name(name), settings);
        command.tell_of(name, "created");
        command.tell(fmt::format("Directory '{}' created.", home.manager_folder(name).string()));
        command.tell(fmt::format("Creating or replacing default objects for queue manager '{}'.", name));
        command.tell(fmt::format("Default objects statistics : {} created. 0 replaced. 0 failed.", objects));
        command.tell("Completing setup.");
        if (settings.group)
            if (const auto obstacle = obstacle_to_members(home, *settings.group)) warn(*obstacle);
        run_initial_scripts(name, scripts, command.is_quiet());
        command.tell("Setup completed.");
        return ControlExit::done;
    });
    return command.run(argc, argv);
}
