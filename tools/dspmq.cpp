#include <algorithm>
#include <filesystem>

#include "libqm/admin/life_cycle.h"
#include "libqm/base/installation.h"
#include "libqm/base/text.h"
#include "tools/common/control.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

struct DspmqFields {
    std::vector<std::string> chosen;
    bool status = false;
    bool upper_case = false;
    bool instances = false;
    bool only_running = false;

    [[nodiscard]] bool include(std::string_view field) const {
        if (field == "status" && (status || chosen.empty())) return true;
        return names(field) || names("all");
    }
    [[nodiscard]] bool names(std::string_view field) const { return std::ranges::count(chosen, field) > 0; }
};

std::string_view dspmq_status(ManagerStatus status) {
    switch (status) {
        case ManagerStatus::running: return "Running";
        case ManagerStatus::ended_normally: return "Ended normally";
        case ManagerStatus::ended_immediately: return "Ended immediately";
        case ManagerStatus::ended_preemptively: break;
    }
    return "Ended pre-emptively";
}

void print_manager_line(const Home& home, const std::string& name, std::string_view status,
                        const DspmqFields& fields) {
    const bool running = status == dspmq_status(ManagerStatus::running);
    if (fields.only_running && !running) return;
    const auto word = [&](std::string_view text) {
        return fields.upper_case ? to_upper(text) : std::string(text);
    };
    auto line = fmt::format("{:<57}", fmt::format("QMNAME({})", name));
    if (fields.include("status")) line += fmt::format(" STATUS({})", word(status));
    if (fields.include("default"))
        line += fmt::format(" DEFAULT({})", word(home.default_manager() == name ? "yes" : "no"));
    if (fields.include("standby")) line += fmt::format(" STANDBY({})", word("Not permitted"));
    if (fields.include("installation"))
        line += fmt::format(" INSTNAME({}) INSTPATH({}) INSTVER({})", installation_name,
                            installation_path().native(), ibm_version);
    if (fields.names("ha")) line += " HA()";
    if (fields.names("dr")) line += " DRROLE()";
    if (fields.names("nativeha"))
        line += fmt::format(" ROLE({}) INSTANCE() INSYNC() QUORUM()", word("Not configured"));
    println("{}", printable(line));
    if (fields.instances && running)
        println("    INSTANCE({}) MODE({})", printable(host_name()), word("Active"));
}

/// One manager that cannot be read does not hide the others.
ControlExit print_all_managers(const Home& home, const DspmqFields& fields) {
    std::vector<ManagerSummary> readable;
    std::vector<std::string> unreadable;
    for (const auto& name : home.managers()) {
        try {
            readable.push_back(describe_manager(home, name));
        } catch (const std::exception&) {
            const auto error = current_error();
            if (error.reason() == Reason::q_mgr_name_error) continue;  // Deleted since it was listed.
            report(error);
            unreadable.push_back(name);
        }
    }
    std::ranges::stable_sort(readable, {}, &ManagerSummary::created);
    for (const auto& manager : readable)
        print_manager_line(home, manager.name, dspmq_status(manager.status), fields);
    for (const auto& name : unreadable) print_manager_line(home, name, "Status not available", fields);
    return unreadable.empty() ? ControlExit::done : ControlExit::unexpected;
}

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    std::string name;
    DspmqFields fields;

    ControlCommand command("dspmq", "list queue managers", ControlExit::bad_arguments);
    command
        .describe(
            "Prints a line for each manager in QM_HOME, in the order of their creation. A manager is Running "
            "from crtmqm until endmqm. For queues and channels too, or for JSON, use qmstat.")
        .example("List the managers", "dspmq")
        .example("Test whether one is running", "dspmq -m QM1 -n | grep -q RUNNING");
    command.option("-m", "QMGR", name, "Only this manager.").completes(Completion::manager);
    command.option("-o", "FIELD", fields.chosen, "What to show. May be repeated.")
        .one_of({"status", "default", "standby", "installation", "ha", "dr", "nativeha", "all"});
    command.flag("-s", fields.status, "Show the status. This is the default.");
    command.flag("-n", fields.upper_case, "Print the values in upper case.");
    command.flag("-x", fields.instances, "Add the host of each running manager, as its one active instance.");
    command.flag("-a", fields.only_running, "Only the running managers.");

    command.control({}, [&](const Home& home) {
        if (name.empty()) return print_all_managers(home, fields);
        try {
            print_manager_line(home, name, dspmq_status(describe_manager(home, name).status), fields);
        } catch (const Error& error) {
            if (error.reason() != Reason::q_mgr_name_error) throw;
            return announce(ControlExit::bad_name, error);
        }
        return ControlExit::done;
    });
    return command.run(argc, argv);
}
