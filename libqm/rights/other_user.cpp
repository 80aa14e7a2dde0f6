#include "libqm/rights/other_user.h"

#include <grp.h>
#include <pwd.h>

#include "libqm/manager/transaction.h"

namespace qm {
namespace {

std::vector<Entity> entities_of_user(const std::string& user) {
    std::vector<Entity> entities{{Entity::Kind::principal, user}};
    const passwd* account = ::getpwnam(user.c_str());
    if (account == nullptr) return entities;
    entities.push_back({Entity::Kind::principal, std::to_string(account->pw_uid)});
    const gid_t own_group = account->pw_gid;
    std::vector<gid_t> groups;
    int count = 0;
    while (::getgrouplist(user.c_str(), own_group, groups.data(), &count) < 0)
        groups.resize(static_cast<std::size_t>(count));
    groups.resize(static_cast<std::size_t>(count));
    for (const gid_t number : groups) {
        entities.push_back({Entity::Kind::group, std::to_string(number)});
        if (const group* named = ::getgrgid(number))
            entities.push_back({Entity::Kind::group, named->gr_name});
    }
    return entities;
}

}  // namespace

bool user_holds(Transaction& tx, const std::string& user, const Need& need) {
    if (user.empty() || user.find('\0') != std::string::npos) return false;
    if (user == "root" || user == tx.identity().owner_name) return true;
    return (need.wanted & ~granted_to(tx, entities_of_user(user), need.object_type, need.name)) == 0;
}

}  // namespace qm
