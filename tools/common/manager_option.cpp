#include "tools/common/manager_option.h"

#include <fmt/format.h>

#include "libqm/base/error.h"

namespace qm::cli {

void ManagerOption::add_to(Command& command) {
    command
        .option("-m,--qmgr", "QMGR", option_, "The queue manager. Default: QM_NAME, else the default manager")
        .completes(Completion::manager);
}

void ManagerOption::add_with_argument_to(Command& command) {
    command.option("QMGR", "QMGR", argument_, "The queue manager, as with -m").completes(Completion::manager);
    add_to(command);
}

const std::string& ManagerOption::name() const {
    if (!option_.empty() && !argument_.empty() && option_ != argument_)
        throw Error(Exit::usage, fmt::format("two queue managers are named: {} and {}", option_, argument_),
                    "Name one, with -m or as an argument.");
    return option_.empty() ? argument_ : option_;
}

Manager ManagerOption::open(Manager::Need need) const {
    return {Home::from_environment(), name(), need};
}

}  // namespace qm::cli
