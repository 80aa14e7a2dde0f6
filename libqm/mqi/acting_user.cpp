#include "libqm/mqi/acting_user.h"

#include <algorithm>
#include <mutex>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqi/arguments.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/topic_string.h"
#include "libqm/rights/accounts.h"
#include "libqm/routing/lineage.h"

namespace qm::mqi {

ActingUser::ActingUser(std::string name, const Identity& manager)
    : name_(std::move(name)),
      // IBM's installations have the first of these, and its developer image the second.
      is_administrator_(name_ == "mqm" || name_ == "admin" || name_ == "root" ||
                        name_ == manager.owner_name) {
    static std::mutex accounts_in_use;
    const std::scoped_lock lock{accounts_in_use};
    identities_ = identities_of({Entity::Kind::principal, name_});
    if (std::ranges::count(identities_, Entity{Entity::Kind::group, "mqm"}) > 0) is_administrator_ = true;
}

bool ActingUser::holds(Transaction& tx, const RequiredAuthority& need) const {
    return is_administrator_ ||
           (need.wanted & ~granted_to(tx, identities_, need.object_type, need.name)) == 0 ||
           (need.object_type == "QUEUE" && is_creator(tx, need.name, name_));
}

void ActingUser::require(Transaction& tx, const RequiredAuthority& need) const {
    if (holds(tx, need)) return;
    refuse(MQRC_NOT_AUTHORIZED,
           fmt::format("on {}, user {} lacks {}", tx.manager_name(), printable(name_), to_string(need)),
           "The manager's owner can grant it with setmqaut -p " + shell_quoted(printable(name_)));
}

void ActingUser::require(Transaction& tx, std::string_view topic, Authority authority) const {
    const auto need = [&](std::string_view name) {
        return RequiredAuthority::on(ObjectClass::topic, name, authorities(authority));
    };
    const Lineage lineage{tx, topic};
    for (const Object& above : lineage.topics())
        if (holds(tx, need(above.name))) return;
    // The developer image grants its topics through one whose string is "dev/".
    for (const std::string_view ancestor : ancestry_of(topic))
        if (const auto name = topic_named_by(tx, std::string{ancestor} + '/'); name && holds(tx, need(*name)))
            return;
    require(tx, need(lineage.topics().front().name));
}

}  // namespace qm::mqi
