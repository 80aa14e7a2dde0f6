#pragma once

#include <string>

#include "libqm/manager/manager.h"
#include "tools/common/command.h"

namespace qm::cli {

/// The choice of a queue manager on the command line. It must outlive the parse.
class ManagerOption {
public:
    /// Adds -m.
    void add_to(Command& command);
    /// Adds -m, and QMGR as the next positional argument.
    void add_with_argument_to(Command& command);

    /// Empty if the user named none. Throws Error (usage) if the two forms disagree.
    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] Manager open(Manager::Need need = Manager::Need::running) const;

private:
    std::string option_;
    std::string argument_;
};

}  // namespace qm::cli
