#include "tools/common/manager_option.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "tools/common/definition.h"
#include "tools/common/output.h"

namespace qm::cli {

Option& ManagerOption::add_option_to(Command& command, const char* help) {
    return command.option("-m,--qmgr", "QMGR", option_, help).completes(Completion::manager);
}

void ManagerOption::add_to(Command& command) {
    is_ibms_ = !command.definition().full_name().starts_with("qm");
    if (is_ibms_)
        return void(add_option_to(command, "The queue manager. Default: QM_NAME, else the default manager"));
    add_option_to(command,
                  "The queue manager, which may also be the last argument. Default: QM_NAME, else the "
                  "default manager, else the only one")
        .may_be_last_argument();
}

void ManagerOption::add_with_argument_to(Command& command) {
    command.option("QMGR", "QMGR", argument_, "The queue manager, as with -m").completes(Completion::manager);
    add_option_to(command,
                  "The queue manager. Default: QM_NAME, else the default manager, else the only one");
}

void ManagerOption::add_all_to(Command& command) {
    command.flag("-A,--all-managers", all_, "Every manager of QM_HOME");
}

const std::string& ManagerOption::name() const {
    if (!option_.empty() && !argument_.empty() && option_ != argument_)
        throw Error(Exit::usage, fmt::format("two queue managers are named: {} and {}", option_, argument_),
                    "Name one, with -m or as an argument.");
    return option_.empty() ? argument_ : option_;
}

Manager ManagerOption::open(Manager::Need need) const {
    const Home home = Home::from_environment();
    return {home, is_ibms_ ? name() : home.choose_manager_or_only(name()), need};
}

bool ManagerOption::for_each(const std::function<void(Manager&)>& visit) const {
    if (!all_) {
        Manager manager = open();
        visit(manager);
        return true;
    }
    if (!name().empty())
        throw Error(Exit::usage, fmt::format("--all-managers cannot be used with the name {}", name()));
    const Home home = Home::from_environment();
    if (home.managers().empty())
        throw Error(Reason::q_mgr_name_error, fmt::format("QM_HOME {} has no manager", home.path().native()),
                    "Check QM_HOME.");
    bool complete = true;
    for (const std::string& each : home.managers()) {
        try {
            Manager manager{home, each, Manager::Need::any_state};
            visit(manager);
        } catch (const std::exception&) {
            const Error error = current_error();
            if (error.exit() == Exit::usage ||
                (error.exit() == Exit::io_error && error.reason() == Reason::none))
                throw;  // The options or the output are at fault, and would be for the next manager too.
            warn(fmt::format("left out {}: {}\n  {}", each, error.summary(), error.cure()));
            complete = false;
        }
    }
    return complete;
}

}  // namespace qm::cli
