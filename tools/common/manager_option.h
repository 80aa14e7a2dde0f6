#pragma once

#include <functional>
#include <string>

#include "libqm/manager/manager.h"
#include "tools/common/command.h"

namespace qm::cli {

/// The choice of a queue manager on the command line. It must outlive the parse.
class ManagerOption {
public:
    /// Adds -m. In a qm... command its value may also be the last argument, and need not be given in a home
    /// with one manager. A command of IBM's keeps IBM's rules.
    void add_to(Command& command);
    /// Adds --all-managers, for a command that uses `for_each`.
    void add_all_to(Command& command);
    /// Adds -m, and QMGR as the next positional argument.
    void add_with_argument_to(Command& command);

    /// Empty if the user named none. Throws Error (usage) if the two forms disagree.
    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] Manager open(Manager::Need need = Manager::Need::running) const;

    [[nodiscard]] bool all() const { return all_; }
    /// Visits the manager, or with --all-managers each one, running or ended. One of those that fails is
    /// warned of and hides no other. Returns whether none failed.
    bool for_each(const std::function<void(Manager&)>& visit) const;

private:
    Option& add_option_to(Command& command, const char* help);

    std::string option_;
    std::string argument_;
    bool all_ = false;
    bool is_ibms_ = false;
};

}  // namespace qm::cli
