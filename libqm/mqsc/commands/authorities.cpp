// SET, DELETE and DISPLAY AUTHREC, and DISPLAY ENTAUTH.

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/table/rows.h"
#include "libqm/rights/authority.h"
#include "libqm/rights/grants.h"

namespace qm::mqsc {
namespace {

constexpr Amq authority_set{"AMQ8862I", "IBM MQ authority record set."};
constexpr Amq authority_deleted{"AMQ8863I", "IBM MQ authority record deleted."};
constexpr Amq authority_heading{"AMQ8864I", "Display authority record details."};
constexpr Amq entity_heading{"AMQ8866I", "Display entity details."};
constexpr Amq no_authority{"AMQ8459I", "Not found."};

std::vector<Entity> take_entities(Arguments& arguments) {
    std::vector<Entity> entities;
    for (const auto kind : {Entity::Kind::principal, Entity::Kind::group}) {
        const auto names = arguments.value(table::text(Entity{kind}.keyword(), 1024).list(64));
        for (auto& name : split(names.value_or(""), '\n')) entities.push_back({kind, std::move(name)});
    }
    return entities;
}

/// The records that a SET or a DELETE is about, with nothing granted.
std::vector<AuthorityRecord> take_records(Arguments& arguments) {
    const std::string object_type = arguments.choice("OBJTYPE", authority_object_types).value_or("");
    std::string profile = arguments.text("PROFILE").value_or("");
    const auto entities = take_entities(arguments);
    arguments.text("SERVCOMP");
    arguments.require("OBJTYPE");
    if (profile == "@CLASS") profile = "@class";
    if (object_type == "QMGR") {
        profile = manager_profile;
    } else {
        arguments.require("PROFILE");
        if (!is_valid_profile(profile))
            arguments.reject("PROFILE",
                             "a PROFILE is an object's name, in which * and ? may stand for other characters",
                             amq::name_error);
    }
    if (entities.empty()) arguments.reject("PRINCIPAL", "an authority record needs a PRINCIPAL or a GROUP");
    std::vector<AuthorityRecord> records;
    records.reserve(entities.size());
    for (const Entity& entity : entities) records.push_back({object_type, profile, entity});
    return records;
}

std::optional<std::string> take_authority_words(Arguments& arguments, std::string_view keyword) {
    return arguments.value(table::choice(keyword, authority_words()).list(64));
}

Authorities authorities_named(const std::string& words, std::string_view object_type) {
    Authorities set = 0;
    for (const auto& word : split(words, ',')) set |= parse_authority(word, object_type).value_or(0);
    return set;
}

Field authority_list(Authorities granted) {
    return {"AUTHLIST", fmt::to_string(fmt::join(authority_names(granted), "\n")), Field::Form::compact_list};
}

/// At least those that a DISPLAY of the type and the profile shows, either of which may be left out.
std::vector<AuthorityRecord> authorities_to_consider(Transaction& tx, std::string_view object_type,
                                                     const std::optional<std::string>& profile) {
    if (!profile || object_type == "QMGR") return list_authorities(tx, object_type);
    auto types = words_of(object_type.empty() ? authority_object_types : object_type);
    std::ranges::sort(types);
    std::vector<AuthorityRecord> records;
    for (const std::string_view type : types)
        std::ranges::move(authorities_for(tx, type, *profile), std::back_inserter(records));
    return records;
}

}  // namespace

Action set_authority(Arguments& arguments) {
    const auto records = take_records(arguments);
    const auto added = take_authority_words(arguments, "AUTHADD");
    const auto removed = take_authority_words(arguments, "AUTHRMV");
    if (!added && !removed) arguments.reject("AUTHADD", "SET AUTHREC needs AUTHADD or AUTHRMV");
    return [records, added = added.value_or(""), removed = removed.value_or("")](Context& context) {
        const bool removes_all = std::ranges::count(split(removed, ','), "ALL") != 0;
        std::vector<Change> changes;
        for (AuthorityRecord record : records) {
            const auto before = find_authority(context.tx(), record);
            const Authorities had = before ? before->granted : 0;
            const Authorities kept = removes_all ? 0 : had & ~authorities_named(removed, record.object_type);
            record.granted = kept | authorities_named(added, record.object_type);
            if (before && had == record.granted) continue;
            save_authority(context.tx(), record);
            changes.push_back({authority_list(had), authority_list(record.granted)});
        }
        if (changes.empty()) return context.unchanged(authority_set);
        if (changes.size() > 1) changes.clear();
        context.changed(authority_set, std::move(changes));
    };
}

Action delete_authority(Arguments& arguments) {
    return [records = take_records(arguments), ignore_state = arguments.ignores_state()](Context& context) {
        bool erased = false;
        for (const auto& record : records) erased |= erase_authority(context.tx(), record);
        if (erased) return context.changed(authority_deleted);
        context.already(ignore_state, authority_deleted, Refusal(no_authority));
    };
}

Action display_authorities(Arguments& arguments) {
    const std::string object_type = arguments.choice("OBJTYPE", authority_object_types).value_or("");
    const auto profile = arguments.text("PROFILE");
    const auto entities = take_entities(arguments);
    const bool exact = arguments.choice("MATCH", "PROFILE EXACT MEMBERSHIP") == "EXACT";
    arguments.text("SERVCOMP");
    const Display display{arguments,
                          Pattern{""},
                          {.heading = authority_heading,
                           .none = no_authority,
                           .always = "PROFILE ENTITY ENTTYPE OBJTYPE",
                           .usual = "AUTHLIST"}};
    return [=](Context& context) {
        std::vector<Row> rows;
        for (const auto& record : authorities_to_consider(context.tx(), object_type, profile)) {
            if (!entities.empty() && std::ranges::count(entities, record.entity) == 0) continue;
            if (profile && object_type != "QMGR" && record.profile != *profile &&
                (exact || !profile_matches(record.profile, *profile)))
                continue;
            Row& row = rows.emplace_back().text("PROFILE", record.profile).text("ENTITY", record.entity.name);
            row.text("ENTTYPE", record.entity.keyword()).text("OBJTYPE", record.object_type);
            row.fields.push_back(authority_list(record.granted));
        }
        display.show(context, std::move(rows));
    };
}

Action display_entity_authorities(Arguments& arguments) {
    const std::string object_type = arguments.choice("OBJTYPE", authority_object_types).value_or("");
    const bool of_manager = object_type == "QMGR";
    const std::string name = arguments.text("OBJNAME").value_or("");
    const auto entities = take_entities(arguments);
    arguments.text("SERVCOMP");
    arguments.require("OBJTYPE");
    if (!of_manager) arguments.require("OBJNAME");
    if (entities.empty()) arguments.reject("PRINCIPAL", "DISPLAY ENTAUTH needs a PRINCIPAL or a GROUP");
    const Display display{
        arguments,
        Pattern{""},
        {.heading = entity_heading, .always = "OBJNAME ENTITY ENTTYPE OBJTYPE", .usual = "AUTHLIST"}};
    return [=](Context& context) {
        Transaction& tx = context.tx();
        std::vector<Row> rows;
        for (const Entity& entity : entities) {
            Row& row = rows.emplace_back().text("OBJNAME", of_manager ? tx.manager_name() : name);
            row.text("ENTITY", entity.name).text("ENTTYPE", entity.keyword()).text("OBJTYPE", object_type);
            row.fields.push_back(authority_list(authorities_held(
                tx, entity, object_type, of_manager ? manager_profile : std::string_view{name})));
        }
        display.show(context, std::move(rows));
    };
}

}  // namespace qm::mqsc
