#pragma once

#include <string>
#include <vector>

#include "libqm/manager/user.h"
#include "libqm/rights/authority.h"

// Whether the user who runs this process may do something. The manager's owner and root hold every right, and
// for them these calls read nothing from the store.
//
// Check at the start of what a user asked for, before any change. `Delivery`, `Mover` and the channels check
// nothing: they act with the manager's authority.

namespace qm {

/// Authorities that are needed on one object.
struct RequiredAuthority {
    /// One of `authority_object_types`.
    std::string object_type;
    std::string name;
    Authorities wanted = 0;

    static RequiredAuthority on_manager(std::same_as<Authority> auto... members) {
        return {"QMGR", std::string{manager_profile}, authorities(members...)};
    }
    static RequiredAuthority on_queue(std::string_view name, std::same_as<Authority> auto... members) {
        return on(ObjectClass::queue, name, authorities(members...));
    }
    /// Subscriptions have no records of their own, so a need on one is a need on the manager.
    static RequiredAuthority on(ObjectClass object_class, std::string_view name, Authorities wanted);

    bool operator==(const RequiredAuthority&) const = default;
};

/// "get, browse on queue Q", "reroute on the manager".
std::string to_string(const RequiredAuthority& need);
/// The setmqaut command that grants it to this user.
std::string grant_line(std::string_view manager, const RequiredAuthority& need);

bool holds(Transaction& tx, const RequiredAuthority& need);
/// The part of `needs` that the user lacks, with one entry for each object. For plans.
std::vector<RequiredAuthority> missing_rights(Transaction& tx, const std::vector<RequiredAuthority>& needs);
/// Throws one Error (2035) that names every missing right, with the commands that grant them as its cure.
void require_rights(Transaction& tx, const std::vector<RequiredAuthority>& needs);
/// For what cannot be granted. Throws Error (2035) unless the user holds every right. `deed` follows "may".
void require_owner(const Manager& manager, std::string_view deed);

/// The user and the groups of this process, by name and by number.
std::vector<Entity> own_entities();
/// What the entities hold on an object between them. For each, the most specific of its matching profiles
/// counts.
Authorities granted_to(Transaction& tx, const std::vector<Entity>& entities, std::string_view object_type,
                       std::string_view name);

}  // namespace qm
