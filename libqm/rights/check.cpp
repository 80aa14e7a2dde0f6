#include "libqm/rights/check.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"

namespace qm {
namespace {

/// Greater for the more specific of two profiles that match one name. They are compared from the left, where
/// a character beats ?, which beats *, which beats **. One that ends beats one that goes on with a wildcard.
std::string specificity(std::string_view profile) {
    std::string ranks;
    while (!profile.empty()) {
        const bool any_qualifiers = profile.starts_with("**") || profile.starts_with(".**");
        ranks += any_qualifiers ? '0' : profile[0] == '*' ? '1' : profile[0] == '?' ? '3' : '4';
        profile.remove_prefix(any_qualifiers ? profile.find('*') + 2 : 1);
    }
    return ranks + '2';
}

std::string authority_list_text(Authorities set, std::string_view separator) {
    return to_lower(fmt::to_string(fmt::join(authority_names(set), separator)));
}

}  // namespace

RequiredAuthority RequiredAuthority::on(ObjectClass object_class, std::string_view name, Authorities wanted) {
    if (object_class == ObjectClass::manager || object_class == ObjectClass::subscription)
        return {"QMGR", std::string{manager_profile}, wanted};
    return {std::string{authority_object_type(object_class)}, std::string{name}, wanted};
}

std::string to_string(const RequiredAuthority& need) {
    const std::string rights = authority_list_text(need.wanted, ", ");
    if (need.object_type == "QMGR") return fmt::format("{} on the manager", rights);
    return fmt::format("{} on {} {}", rights,
                       need.object_type == "RQMNAME" ? "remote manager" : to_lower(need.object_type),
                       printable(need.name));
}

std::string grant_line(std::string_view manager, const RequiredAuthority& need) {
    const std::string profile =
        need.object_type == "QMGR" ? "" : fmt::format(" -n {}", shell_quoted(printable(need.name)));
    return fmt::format("setmqaut -m {}{} -t {} -p {} +{}", shell_quoted(manager), profile,
                       to_lower(need.object_type), shell_quoted(current_user_name()),
                       authority_list_text(need.wanted, " +"));
}

std::vector<Entity> own_entities() {
    std::vector<Entity> entities{{Entity::Kind::principal, current_user_name()},
                                 {Entity::Kind::principal, std::to_string(::geteuid())}};
    for (const std::string& group : current_groups()) entities.push_back({Entity::Kind::group, group});
    return entities;
}

Authorities granted_to(Transaction& tx, const std::vector<Entity>& entities, std::string_view object_type,
                       std::string_view name) {
    // For each entity: how specific its best profile is, and what that grants.
    std::vector<std::pair<std::string, Authorities>> best(entities.size());
    Authorities on_class = 0;
    for (const AuthorityRecord& record : authorities_for(tx, object_type, name)) {
        const auto entity = std::ranges::find(entities, record.entity);
        if (entity == entities.end()) continue;
        if (record.profile == "@class") on_class |= record.granted;
        if (!profile_matches(record.profile, name)) continue;
        auto& held = best[static_cast<std::size_t>(entity - entities.begin())];
        held = std::max(held, {specificity(record.profile), record.granted});
    }
    Authorities granted = on_class & authorities(Authority::crt);
    for (const auto& held : best) granted |= held.second;
    return granted;
}

bool holds(Transaction& tx, const RequiredAuthority& need) {
    return missing_rights(tx, {need}).empty();
}

std::vector<RequiredAuthority> missing_rights(Transaction& tx, const std::vector<RequiredAuthority>& needs) {
    if (holds_every_right(tx.manager())) return {};
    const std::vector<Entity> entities = own_entities();
    std::vector<RequiredAuthority> missing;
    for (RequiredAuthority need : needs) {
        need.wanted &= ~granted_to(tx, entities, need.object_type, need.name);
        if (need.wanted == 0) continue;
        const auto same = std::ranges::find_if(missing, [&](const RequiredAuthority& known) {
            return known.object_type == need.object_type && known.name == need.name;
        });
        if (same == missing.end()) {
            missing.push_back(std::move(need));
        } else {
            same->wanted |= need.wanted;
        }
    }
    return missing;
}

void require_rights(Transaction& tx, const std::vector<RequiredAuthority>& needs) {
    std::vector<std::string> rights;
    std::string cure = "The manager's owner can grant what is missing:";
    for (const RequiredAuthority& need : missing_rights(tx, needs)) {
        rights.push_back(to_string(need));
        cure += "\n  " + grant_line(tx.manager_name(), need);
    }
    if (rights.empty()) return;
    throw Error{Reason::not_authorized,
                fmt::format("on {}, user {} lacks {}", tx.manager_name(), printable(current_user_name()),
                            fmt::join(rights, "; ")),
                cure};
}

void require_owner(const Manager& manager, std::string_view deed) {
    if (holds_every_right(manager)) return;
    throw Error{Reason::not_authorized,
                fmt::format("only root and the owner of {} may {}", manager.name(), deed),
                "Run the command as one of them. This right cannot be granted."};
}

}  // namespace qm
