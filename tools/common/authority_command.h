#pragma once

#include "libqm/base/error.h"
#include "libqm/rights/grants.h"
#include "tools/common/command.h"
#include "tools/common/manager_option.h"

// What the commands for authorities share: their options, and IBM's exit statuses.

namespace qm::cli {

enum class AuthorityExit {
    done = 0,
    bad_arguments = 36,
    not_available = 40,
    unexpected = 71,
    bad_manager = 72,
    not_authorised = 119,
    bad_name = 145,
    no_name = 146,
    no_type = 147,
    bad_type = 148,
    no_entity = 149,
    no_authority = 150,
    bad_authority = 151,
};

/// Thrown to end the command with one of those.
struct AuthorityFailure : Error {
    AuthorityFailure(AuthorityExit chosen, const Error& cause) : Error(cause), status(chosen) {}

    AuthorityExit status;
};

/// The OBJTYPE for the word after -t. Throws AuthorityFailure.
std::string authority_type_named(const std::string& word);
/// In lower case, and in the order in which IBM MQ lists them.
std::vector<std::string> listed_authorities(Authorities held);

class AuthorityCommand : public Command {
public:
    /// Adds -m, -n, -t, -p and -g.
    AuthorityCommand(const char* name, const char* summary, const char* name_help);

    /// Sets the action. `work` gets the options once they are checked.
    void work(std::function<void(const ManagerOption&, const GrantScope&)> work);

private:
    [[nodiscard]] GrantScope scope() const;

    ManagerOption manager_;
    std::string profile_;
    std::string type_;
    std::vector<Entity> entities_;
};

}  // namespace qm::cli
