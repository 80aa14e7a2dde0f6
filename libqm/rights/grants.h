#pragma once

#include "libqm/rights/authority.h"

// Granting and showing rights, as setmqaut and dspmqaut do.

namespace qm {

class Manager;

/// The objects that a profile covers, and the users and groups in question.
struct GrantScope {
    /// One of `authority_object_types`.
    std::string object_type;
    std::string profile;
    std::vector<Entity> entities;
};

/// What words such as `-all +put +get` do, one after the other.
struct GrantChange {
    /// Throws Error (refused) for a word that names no authority of the object type.
    GrantChange(const std::vector<std::string>& signed_words, std::string_view object_type);

    Authorities revoked = 0;
    Authorities granted = 0;
    /// -remove: the record goes, so that a less specific profile counts again.
    bool removes_record = false;
    std::string text;
};

/// Only for the manager's owner. Returns a warning for each name that means nothing yet.
std::vector<std::string> change_grants(Manager& manager, const GrantScope& scope, const GrantChange& change);

/// All that the entity holds on the object, a user through its groups too. To ask about anyone but oneself
/// needs `dsp` on the manager.
Authorities authorities_held(Manager& manager, const Entity& entity, std::string_view object_type,
                             std::string_view name);
Authorities authorities_held(Transaction& tx, const Entity& entity, std::string_view object_type,
                             std::string_view name);

/// Which authority records to list. What is empty chooses all.
struct RecordQuery {
    std::string object_type;
    /// Chooses the profiles that cover it, and the names that it covers.
    std::string name;
    /// Only the profile that is `name`.
    bool exact = false;
    std::vector<Entity> entities;
    /// A user stands for its groups too.
    bool with_groups = false;
};

/// Needs `dsp` on the manager.
std::vector<AuthorityRecord> find_records(Manager& manager, const RecordQuery& query);
/// The command that makes the record.
std::string setmqaut_line(std::string_view manager, const AuthorityRecord& record);

}  // namespace qm
