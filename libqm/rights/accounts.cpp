#include "libqm/rights/accounts.h"

#include <fmt/format.h>
#include <grp.h>
#include <pwd.h>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {
namespace {

void add_group_identities(std::vector<Entity>& identities, gid_t id) {
    identities.push_back({Entity::Kind::group, std::to_string(id)});
    if (const group* entry = ::getgrgid(id)) identities.push_back({Entity::Kind::group, entry->gr_name});
}

void add_user_identities(std::vector<Entity>& identities, uid_t id) {
    identities.push_back({Entity::Kind::principal, std::to_string(id)});
    const passwd* entry = ::getpwuid(id);
    if (entry == nullptr) return;
    const std::string name = entry->pw_name;
    const gid_t primary = entry->pw_gid;
    identities.push_back({Entity::Kind::principal, name});
    std::vector<gid_t> groups;
    int count = 0;
    while (::getgrouplist(name.c_str(), primary, groups.data(), &count) < 0)
        groups.resize(static_cast<std::size_t>(count));
    for (const gid_t member_of : std::span{groups}.first(static_cast<std::size_t>(count)))
        add_group_identities(identities, member_of);
}

}  // namespace

std::optional<std::uint32_t> find_account(const Entity& entity) {
    if (entity.kind == Entity::Kind::group) {
        if (const group* entry = ::getgrnam(entity.name.c_str())) return entry->gr_gid;
    } else if (const passwd* entry = ::getpwnam(entity.name.c_str())) {
        return entry->pw_uid;
    }
    const auto number = parse_integer(entity.name);
    if (!number || *number < 0 || *number >= UINT32_MAX) return std::nullopt;
    return static_cast<std::uint32_t>(*number);
}

std::string user_name_of(std::uint32_t id) {
    const passwd* entry = ::getpwuid(id);
    return entry != nullptr ? entry->pw_name : std::to_string(id);
}

std::uint32_t require_group(const std::string& name) {
    if (const auto id = find_account({Entity::Kind::group, name})) return *id;
    throw Error{Exit::usage, fmt::format("there is no group {}", printable(name)),
                "id -Gn lists the groups that you are in."};
}

std::vector<Entity> identities_of(const Entity& entity) {
    std::vector<Entity> identities{entity};
    if (const auto id = find_account(entity))
        (entity.kind == Entity::Kind::group ? add_group_identities : add_user_identities)(identities, *id);
    return identities;
}

}  // namespace qm
