#include "libqm/rights/grants.h"

#include <fmt/format.h>
#include <unistd.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/rights/accounts.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "storage/files/ownership.h"
#include "storage/store.h"

namespace qm {
namespace {

constexpr Authorities every_authority = ~Authorities{0};

/// Those of qmkit's own authorities that mean something on the type.
Authorities own_authorities(std::string_view object_type) {
    if (object_type == "QMGR") return authorities(Authority::reroute);
    return has_word("QUEUE RQMNAME", object_type) ? authorities(Authority::move) : 0;
}

Authorities named_authorities(const std::string& signed_word, std::string_view object_type) {
    const std::string word = to_upper(signed_word.substr(1));
    const auto named = parse_authority(word, object_type);
    if (!named) {
        const auto meant = nearest(word, split(authority_words(), ' '));
        throw Error{Exit::refused, fmt::format("{} is not an authority", printable(signed_word)),
                    meant ? fmt::format("Did you mean {}{}?", signed_word[0], to_lower(*meant))
                          : "The authorities are: " + to_lower(authority_words())};
    }
    if ((*named & authorities(Authority::reroute, Authority::move) & ~own_authorities(object_type)) != 0)
        throw Error{Exit::refused, fmt::format("{} means nothing on this type of object", signed_word),
                    "Grant reroute with -t qmgr, and move with -t queue."};
    return signed_word[0] == '-' && word == "ALL" ? every_authority : *named;
}

bool names_no_object(Transaction& tx, const GrantScope& scope) {
    if (has_word("QMGR RQMNAME", scope.object_type) ||
        scope.profile.find_first_of("*?@") != std::string::npos)
        return false;
    return std::ranges::none_of(object_types(), [&](const TypeInfo& info) {
        return authority_object_type(info.object_class) == scope.object_type &&
               find_object(tx, info.object_class, scope.profile);
    });
}

}  // namespace

GrantChange::GrantChange(const std::vector<std::string>& signed_words, std::string_view object_type)
    : text(fmt::to_string(fmt::join(signed_words, " "))) {
    for (const std::string& word : signed_words) {
        if (!word.starts_with('+') && !word.starts_with('-'))
            throw Error{Exit::refused, fmt::format("'{}' has no sign", printable(word)),
                        "Put + before an authority to grant it, and - to revoke it."};
        if (to_lower(word.substr(1)) == "remove") {
            removes_record = true;
        } else if (const Authorities named = named_authorities(word, object_type); word[0] == '+') {
            granted |= named;
        } else {
            granted &= ~named;
            revoked |= named;
        }
    }
    if (removes_record && granted != 0)
        throw Error{Exit::refused, "-remove deletes the record, so it cannot grant as well",
                    "To start afresh, put -all before the authorities."};
}

std::vector<std::string> change_grants(Manager& manager, const GrantScope& scope, const GrantChange& change) {
    require_owner(manager, "change rights");
    std::vector<std::string> warnings;
    for (const Entity& entity : scope.entities)
        if (change.granted != 0 && !find_account(entity))
            warnings.push_back(
                fmt::format("this host has no {} {}", to_lower(entity.keyword()), entity.name));

    Transaction tx{manager};
    if (change.granted != 0 && names_no_object(tx, scope))
        warnings.push_back(
            fmt::format("{} has no {} {} yet", manager.name(), to_lower(scope.object_type), scope.profile));
    for (const Entity& entity : scope.entities) {
        AuthorityRecord record{scope.object_type, scope.profile, entity};
        const auto before = find_authority(tx, record);
        record.granted = (before.value_or(record).granted & ~change.revoked) | change.granted;
        if (change.removes_record ? !before : before && before->granted == record.granted) continue;
        change.removes_record ? static_cast<void>(erase_authority(tx, record)) : save_authority(tx, record);
        audit(tx, {change.removes_record ? "delete authrec" : "set authrec", scope.profile,
                   fmt::format("-t {} {} {} {}", to_lower(scope.object_type),
                               entity.kind == Entity::Kind::group ? "-g" : "-p", entity.name, change.text)});
    }
    tx.commit();
    return warnings;
}

Authorities authorities_held(Manager& manager, const Entity& entity, std::string_view object_type,
                             std::string_view name) {
    Snapshot tx{manager};
    return authorities_held(tx, entity, object_type, name);
}

Authorities authorities_held(Transaction& tx, const Entity& entity, std::string_view object_type,
                             std::string_view name) {
    const auto user = entity.kind == Entity::Kind::principal ? find_account(entity) : std::nullopt;
    const std::vector<Entity> identities = user == ::geteuid() ? own_entities() : identities_of(entity);
    if (user != ::geteuid()) require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    if (user && storage::is_root_or_owner_of(tx.manager().store().folder(), *user))
        return parse_authority("ALL", object_type).value_or(0) | authorities(Authority::crt) |
               own_authorities(object_type);
    return granted_to(tx, identities, object_type, name);
}

std::vector<AuthorityRecord> find_records(Manager& manager, const RecordQuery& query) {
    std::vector<Entity> entities = query.entities;
    if (query.with_groups)
        for (const Entity& entity : query.entities)
            std::ranges::move(identities_of(entity), std::back_inserter(entities));
    const auto has_name = [&](const AuthorityRecord& record) {
        if (query.name.empty() || query.object_type == "QMGR" || record.profile == query.name) return true;
        return !query.exact &&
               (profile_matches(record.profile, query.name) || profile_matches(query.name, record.profile));
    };

    Snapshot tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    std::vector<AuthorityRecord> records = list_authorities(tx, query.object_type);
    std::erase_if(records, [&](const AuthorityRecord& record) {
        return !has_name(record) || (!entities.empty() && std::ranges::count(entities, record.entity) == 0);
    });
    return records;
}

std::string setmqaut_line(std::string_view manager, const AuthorityRecord& record) {
    return fmt::format("setmqaut -m {}{} -t {} {} {} +{}", shell_quoted(manager),
                       record.object_type == "QMGR" ? "" : " -n " + shell_quoted(record.profile),
                       to_lower(record.object_type), record.entity.kind == Entity::Kind::group ? "-g" : "-p",
                       shell_quoted(record.entity.name),
                       to_lower(fmt::to_string(fmt::join(authority_names(record.granted), " +"))));
}

}  // namespace qm
