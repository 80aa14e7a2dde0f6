#pragma once

#include <functional>
#include <initializer_list>
#include <string>

#include "libqm/base/error.h"
#include "libqm/manager/home.h"
#include "tools/common/command.h"

// What crtmqm, dspmq and the other control commands share: IBM's exit statuses and message ids.

namespace qm::cli {

enum class ControlExit {
    done = 0,
    running = 5,
    exists = 8,
    unknown = 16,
    bad_arguments = 36,
    bad_parameter = 39,
    not_available = 40,
    no_stanza = 44,
    no_space = 69,
    unexpected = 71,
    bad_name = 72,
    no_transactions = 102,
    not_authorised = 119,
};

/// A command that acts on a manager as a whole, or describes it.
class ControlCommand : public Command {
public:
    /// `usage` is the status for a bad command line.
    ControlCommand(const char* name, const char* summary, ControlExit usage = ControlExit::bad_parameter);

    /// Adds -z.
    void add_quiet_flag();
    [[nodiscard]] bool is_quiet() const { return quiet_; }

    /// Writes a line to standard error, unless -z was given.
    void tell(std::string_view line) const;
    /// Tells "IBM MQ queue manager 'NAME' EVENT."
    void tell_of(std::string_view manager, std::string_view event) const;

    /// Sets the action, and documents its `statuses` beside those that every control command has.
    /// What `work` throws is reported in IBM's terms.
    void control(std::initializer_list<ControlExit> statuses, std::function<ControlExit(const Home&)> work);

private:
    ControlExit usage_;
    bool quiet_ = false;
};

/// Writes IBM's message for `status` to standard error, and returns it.
ControlExit announce(ControlExit status);
/// As `announce`, followed by the cause and its cure.
ControlExit announce(ControlExit status, const Error& cause);
/// Returns `name`. Throws Error (2152) if no manager could have it.
const std::string& checked_manager_name(const std::string& name);

}  // namespace qm::cli
