#pragma once

#include <optional>
#include <string>

#include "libqm/base/error.h"
#include "libqm/delivery/redirects.h"
#include "libqm/queues/selection.h"

// Creating, changing and ending redirects. Each change checks its rules in the transaction that makes it, so
// they hold whatever other commands do. Each needs `chg` on the source queue's name.

namespace qm {

struct RedirectChange {
    enum class Kind { create, modify };

    Kind kind = Kind::create;
    Address source;
    Address target;
    /// Checks the rules, and stores nothing.
    bool dry_run = false;
    /// The queue from which a retry is to follow, if one is. Nothing is stored unless the user can get from
    /// it.
    std::string retry_from;
};

/// Returns why retries would not get to the target, or why that cannot be checked. Throws Error: refused for
/// a second redirect from one source, or for a chain; unknown if there is none to modify.
std::optional<Error> change_redirect(Manager& manager, RedirectChange change);
/// Returns the redirect as it was. Throws Error (unknown) if there is none.
Redirect end_redirect(Manager& manager, const Address& source);
/// In order of source.
std::vector<Redirect> list_redirects(Manager& manager);

/// Selects the dead letters to which a redirect from `source` applies.
Selection bound_for(const Manager& manager, const Address& source);

}  // namespace qm
