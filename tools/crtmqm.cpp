#include "libqm/admin/developer_objects.h"
#include "libqm/admin/life_cycle.h"
#include "libqm/admin/sharing.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/running.h"
#include "libqm/rights/accounts.h"
#include "tools/common/control.h"
#include "tools/common/output.h"
#include "tools/crtmqm/initial_scripts.h"
#include "tools/crtmqm/initial_settings.h"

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
    command.group("Other attributes of the manager");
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
    command.ignore_flag("-sa,-sax,-si,-ss", "How the manager starts. It has no process.");
}

/// What is done to the manager once it exists.
class Setup {
public:
    void add_to(Command& command) {
        command
            .option(
                "-ic", "PATH", script_path_,
                "Run this MQSC file, or this folder's *.mqsc files, on the new manager. They run once, and "
                "not at each strmqm.")
            .completes(Completion::file);
        command.option(
            "-iv", "NAME=VALUE", variables_,
            "Replace +NAME+ in those files. +QMNAME+ is always the manager's name. May be repeated.");
        command
            .option(
                "-ii", "PATH", settings_path_,
                "Read this file of qm.ini settings, or this folder's *.ini files. The Variables stanza gives "
                "inserts. AutoCluster gives +AUTOCL+, and joins the cluster. Other stanzas have no effect.")
            .completes(Completion::file);
        command.flag("--dev", for_developers_,
                     "Make the objects of IBM's developer image: DEV.QUEUE.1 to 3, a dead-letter queue, "
                     "DEV.BASE.TOPIC, DEV.APP.SVRCONN and a listener on port 1414.");
    }

    /// Reads the files, so that a mistake in naming them leaves no manager behind.
    void prepare(const std::string& name, ManagerSettings& settings) {
        scripts_ = find_initial_files(script_path_, ".mqsc");
        if (scripts_.empty() && !script_path_.empty())
            warn(fmt::format("{} holds no .mqsc file", script_path_));
        initial_ = read_initial_settings(find_initial_files(settings_path_, ".ini"));
        for (const std::string& variable : variables_) add_insert(initial_.inserts, variable);
        initial_.inserts["QMNAME"] = name;
        if (!initial_.cluster.name.empty()) initial_.inserts["AUTOCL"] = initial_.cluster.name;
        if (!for_developers_) return;
        settings.port = settings.port.value_or(default_port);
        settings.attributes.emplace(settings.attributes.begin(), "DEADQ", "DEV.DEAD.LETTER.QUEUE");
    }

    void run(Manager manager, bool silently) const {
        if (for_developers_) define_developer_objects(manager);
        run_initial_scripts(manager.name(), scripts_, initial_.inserts, silently);
        if (!initial_.cluster.name.empty()) {
            join_auto_cluster(manager, initial_.cluster);
            // A repository that has not been created yet is no cause for a warning.
            static_cast<void>(Connection{manager}.run_after_change());
        }
        if (!silently && !initial_.unused.empty())
            note(fmt::format("accepted, but of no effect in qmkit: {}", fmt::join(initial_.unused, ", ")));
    }

private:
    std::string script_path_;
    std::string settings_path_;
    std::vector<std::string> variables_;
    bool for_developers_ = false;
    std::vector<std::filesystem::path> scripts_;
    InitialSettings initial_;
};

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    std::string name;
    Setup setup;
    ManagerSettings settings;

    ControlCommand command("crtmqm", "create a queue manager");
    command
        .describe(
            "Creates a queue manager in QM_HOME, with its store, its keys and the SYSTEM objects, whole or "
            "not at all. It is private to its owner, and usable at once: strmqm is allowed but not needed.")
        .example("Create a manager with a dead-letter queue", "crtmqm -u SYSTEM.DEAD.LETTER.QUEUE QM2")
        .example("Create the default manager, which channels can reach at localhost(1415)",
                 "crtmqm -q -p 1415 QM3");
    command.option("QMGR", "", name, "The new manager's name: up to 48 of A-Z a-z 0-9 . / _ %").required();
    command.add_quiet_flag();
    setup.add_to(command);
    command.option(
        "--group", "GROUP", [&](const std::string& group) { settings.group = require_group(group); },
        "Share it with this group, given by name or number. Members hold only what setmqaut grants them.");
    add_manager_settings(command, settings);
    ignore_server_settings(command);

    command.control({ControlExit::exists, ControlExit::no_space}, [&](const Home& home) {
        setup.prepare(name, settings);
        const auto objects = create_manager(home, checked_manager_name(name), settings);
        command.tell_of(name, "created");
        command.tell(fmt::format("Directory '{}' created.", home.manager_folder(name).string()));
        command.tell(fmt::format("Creating or replacing default objects for queue manager '{}'.", name));
        command.tell(fmt::format("Default objects statistics : {} created. 0 replaced. 0 failed.", objects));
        command.tell("Completing setup.");
        if (settings.group)
            if (const auto obstacle = obstacle_to_members(home, *settings.group)) warn(*obstacle);
        setup.run(Manager{home, name}, command.is_quiet());
        command.tell("Setup completed.");
        return ControlExit::done;
    });
    return command.run(argc, argv);
}
