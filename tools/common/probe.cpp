#include "tools/common/probe.h"

#include <cstdlib>

#include "tools/common/output.h"

namespace qm::cli {

ProbeCommand::ProbeCommand(const char* name, const char* summary, std::function<void(Manager&)> check)
    : Command(name, summary) {
    constexpr int probe_failed = 1;
    constexpr int not_probed = 2;
    option("-m", "QMGR", manager_, "The manager. Default: MQ_QMGR_NAME, else as for any other command.")
        .completes(Completion::manager);
    exits(0, "It is.");
    exits(probe_failed, "It is not. Standard error says why.");
    exits(not_probed, "Bad usage.");
    usage_status(not_probed);
    action([this, check = std::move(check)] {
        if (const char* named = std::getenv("MQ_QMGR_NAME"); named != nullptr && manager_.empty())
            manager_ = named;
        try {
            Manager manager{Home::from_environment(), manager_};
            check(manager);
            return 0;
        } catch (const std::exception&) {
            report(current_error());
            return probe_failed;
        }
    });
}

}  // namespace qm::cli
