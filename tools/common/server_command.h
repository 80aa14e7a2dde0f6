#pragma once

#include <functional>

#include "libqm/manager/manager.h"
#include "tools/common/command.h"

namespace qm::cli {

/// A command for one of the manager's server programs: a listener, the channel initiator or the command
/// server. In IBM MQ these exit with 20 for every failure.
class ServerCommand : public Command {
public:
    /// Whether the manager is named by -m or by an argument.
    enum class Naming { option, argument };
    ServerCommand(const char* name, const char* summary, Naming naming);

    /// Sets the action. What `work` throws is reported in IBM's terms.
    void serve(Manager::Need need, std::function<void(Manager&)> work);

private:
    std::string manager_;
};

}  // namespace qm::cli
