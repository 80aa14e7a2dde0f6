#include "libqm/base/installation.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "tools/common/control.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

void print_location(const Home& home, const std::string& name, std::string_view form) {
    const std::filesystem::path folder = home.manager_folder(name);
    const std::pair<std::string_view, std::string> entries[] = {
        {"Name", name}, {"Directory", folder.filename()}, {"Prefix", home.path()}, {"DataPath", folder}};
    if (form == "stanza") println("QueueManager:");
    if (form == "command") write("addmqinf -s QueueManager");
    for (const auto& [key, value] : entries) {
        if (form == "stanza") println("   {}={}", key, printable(value));
        if (form == "command") write(fmt::format(" -v {}={}", key, shell_quoted(value)));
        if (form == to_lower(key)) println("{}", printable(value));
    }
    if (form == "stanza") println("   InstallationName={}", installation_name);
    if (form == "command") println("");
}

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    std::string name;
    std::string stanza;
    std::string form = "stanza";
    ControlCommand command("dspmqinf", "show where a queue manager lives");
    command.describe("Prints a manager's name and folder, as IBM MQ records them in mqs.ini.")
        .example("Print a manager's folder", "dspmqinf -o datapath QM1");
    command.option("QMGR", "", name, "The manager. Default: all of them.").completes(Completion::manager);
    command.option("-o", "FORM", form, "A stanza, an addmqinf command, or one value alone.")
        .one_of({"stanza", "command", "prefix", "directory", "datapath"});
    command.option("-s", "STANZA", stanza, "The kind of stanza.").one_of({"QueueManager"});

    command.control({ControlExit::no_stanza}, [&](const Home& home) {
        if (!name.empty() && !home.has(checked_manager_name(name)))
            return announce(ControlExit::no_stanza,
                            Error{Reason::q_mgr_name_error, fmt::format("there is no queue manager {} in {}",
                                                                        name, home.path().native())});
        for (const std::string& each : name.empty() ? home.managers() : std::vector{name})
            print_location(home, each, form);
        return ControlExit::done;
    });
    return command.run(argc, argv);
}
