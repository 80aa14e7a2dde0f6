#include "tools/common/server_command.h"

#include "tools/common/control.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

constexpr int server_command_failed = 20;

}  // namespace

ServerCommand::ServerCommand(const char* name, const char* summary, Naming naming) : Command(name, summary) {
    const bool by_option = naming == Naming::option;
    option(by_option ? "-m" : "QMGR", by_option ? "QMGR" : "", manager_,
           "The manager, if not the default one.")
        .completes(Completion::manager);
    exits(0, "Done.");
    exits(server_command_failed, "Bad usage, or any other failure.");
    usage_status(server_command_failed);
}

void ServerCommand::serve(Manager::Need need, std::function<void(Manager&)> work) {
    action([this, need, work = std::move(work)] {
        try {
            Manager manager{Home::from_environment(), manager_, need};
            work(manager);
            return status_;
        } catch (const std::exception&) {
            const Error error = current_error();
            const bool unavailable =
                error.reason() == Reason::q_mgr_name_error || error.reason() == Reason::q_mgr_not_available;
            if (unavailable) announce(ControlExit::not_available);
            report(error);
            return server_command_failed;
        }
    });
}

}  // namespace qm::cli
