#pragma once

#include <functional>

#include "libqm/manager/manager.h"
#include "tools/common/command.h"

namespace qm::cli {

/// One of IBM's commands that exit with 20 for every failure: those for listeners, the channel initiator, the
/// command server and routes.
class ServerCommand : public Command {
public:
    /// Whether the manager is named by -m or by an argument.
    enum class Naming { option, argument };
    ServerCommand(const char* name, const char* summary, Naming naming);

    /// Sets the action. What `work` throws is reported in IBM's terms.
    void serve(Manager::Need need, std::function<void(Manager&)> work);
    /// Makes the exit status this one, if `work` returns.
    void end_with(int status) { status_ = status; }

private:
    std::string manager_;
    int status_ = 0;
};

}  // namespace qm::cli
