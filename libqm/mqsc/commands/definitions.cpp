// DEFINE, ALTER and DELETE.

#include "libqm/define/definitions.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/define/rules.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/commands/foreign.h"
#include "libqm/mqsc/commands/kinds.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/running.h"
#include "libqm/queues/queue.h"
#include "libqm/rights/authority.h"

namespace qm::mqsc {
namespace {

/// What a DEFINE or an ALTER says.
struct Definition {
    const TypeInfo* info = nullptr;
    std::string name;
    std::vector<Setting> given;
    std::optional<std::string> like;
    bool replace = false;
};

/// Null if the command does not say which type it means.
const TypeInfo* take_type(Arguments& arguments) {
    const auto candidates = types_called(arguments.object());
    const TypeInfo& first = *candidates.front();
    if (first.selector.empty()) return &first;
    const auto word = arguments.choice(
        first.selector, type_words(first.object_class).substr(std::string_view{"ALL "}.size()));
    if (word) return *std::ranges::find(candidates, *word, &TypeInfo::word);
    arguments.name();
    arguments.abandon_for_lack_of(first.selector);
    return nullptr;
}

std::optional<Definition> take_definition(Arguments& arguments) {
    const TypeInfo* info = take_type(arguments);
    if (info == nullptr) return std::nullopt;
    if (is_inert(info->type))
        arguments.mark_inert(info->selector == "CHLTYPE" ? fmt::format("{} channels", info->word)
                                                         : std::string{info->keyword});
    Definition definition{info};
    if (info->type != ObjectType::manager) definition.name = arguments.name(info->object_class);
    for (const Attribute& attribute : attributes_of(info->object_class)) {
        if (attribute.is_read_only || !attribute.belongs_to(info->type)) continue;
        if (auto value = arguments.value(attribute))
            definition.given.push_back({std::string{attribute.name}, std::move(*value)});
    }
    take_foreign_attributes(arguments, info->object_class);
    return definition;
}

void require_type(const Object& object, const TypeInfo& wanted) {
    if (object.type == wanted.type) return;
    throw Refusal(amq::different_type, object.name,
                  fmt::format("{} is a {}, not a {}", object.name, type_info(object.type).word, wanted.word));
}

/// Gives the object the settable attributes of another of its type.
void copy_attributes(Object& object, const Object& source) {
    const auto is_settable = [&](const Setting& setting) {
        const Attribute* attribute = find_attribute(object.type, setting.name);
        return attribute != nullptr && !attribute->is_read_only;
    };
    std::erase_if(object.attributes, is_settable);
    for (const Setting& setting : source.attributes)
        if (is_settable(setting)) object.set(setting.name, setting.value);
}

/// The object from which a DEFINE takes what it does not give.
Object source_of(Context& context, const Definition& definition) {
    const TypeInfo& info = *definition.info;
    if (!definition.like) return pattern_of(context.tx(), info.type);
    Object source = context.require(info.object_class, *definition.like);
    require_type(source, info);
    return source;
}

std::vector<Change> changes_between(const Object& before, const Object& after) {
    std::vector<Change> changes;
    for (const Attribute& attribute : attributes_of(class_of(after.type))) {
        if (!attribute.belongs_to(after.type)) continue;
        const std::string_view old_value = before.text(attribute.name);
        const std::string_view new_value = after.text(attribute.name);
        if (old_value != new_value)
            changes.push_back(
                {Field::of(attribute, std::string{old_value}), Field::of(attribute, std::string{new_value})});
    }
    return changes;
}

bool can_run(const Object& object) {
    return object.type == ObjectType::listener || object.type == ObjectType::service;
}

void apply_definition(Context& context, const Definition& definition, Object object,
                      const std::optional<Object>& before, Amq success) {
    for (const auto& [name, value] : definition.given) object.set(name, value);
    Transaction& tx = context.tx();
    if (!before) {
        check_definition(tx, object, nullptr);
        save_object(tx, std::move(object));
        return context.changed(success);
    }
    const bool same = object.attributes == before->attributes;
    if (same && context.settings().idempotent) return context.unchanged(success);
    check_definition(tx, object, &*before);
    // A new CONTROL counts from the manager's next start.
    if (object.type == ObjectType::listener) set_running(tx, *before, running_since(tx, *before));
    save_object(tx, object);
    if (same) return context.unchanged(success);
    context.changed(success, changes_between(*before, object));
}

/// All that can be known of an object whose definition is damaged. Only a local queue has lanes.
std::optional<Object> damaged_object(Transaction& tx, const TypeInfo& info, const std::string& name) {
    if (!is_damaged(tx, info.object_class, name)) return std::nullopt;
    const bool is_local = info.object_class == ObjectClass::queue && !tx.store().lanes(name).empty();
    return Object{.type = is_local ? ObjectType::local_queue : info.type, .name = name};
}

void define_object(Context& context, const Definition& definition) {
    const TypeInfo& info = *definition.info;
    const auto damaged =
        definition.replace ? damaged_object(context.tx(), info, definition.name) : std::nullopt;
    if (damaged) require_type(*damaged, info);
    const auto before =
        damaged ? std::nullopt : find_object(context.tx(), info.object_class, definition.name);
    if (before && !definition.replace && !context.settings().idempotent) throw Refusal(amq::exists);
    if (before) require_type(*before, info);
    Object object = before.value_or(Object{.type = info.type, .name = definition.name});
    // Run again with --idempotent, a plain DEFINE leaves alone what the script's later ALTERs have set.
    if (!before || definition.replace) copy_attributes(object, source_of(context, definition));
    apply_definition(context, definition, std::move(object), before, wording_of(info.object_class).created);
}

void alter_object(Context& context, const Definition& definition) {
    const TypeInfo& info = *definition.info;
    const Object before = info.type == ObjectType::manager
                              ? manager_object(context.tx())
                              : context.require(info.object_class, definition.name);
    require_type(before, info);
    apply_definition(context, definition, before, before, wording_of(info.object_class).changed);
}

struct Deletion {
    const TypeInfo* info = nullptr;
    std::string name;
    bool purge = false;
    bool with_authorities = true;
    bool ignore_state = false;
};

void check_deletion(Transaction& tx, const Object& object, const Deletion& deletion) {
    if (deletion.info->selector.empty()) require_type(object, *deletion.info);
    if (can_run(object) && running_since(tx, object))
        throw Refusal(
            amq::in_use, object.name,
            fmt::format("{} {} is running", noun(class_of(object.type)), object.name),
            fmt::format("Stop it first: STOP {}({})", deletion.info->keyword, mqsc_quoted(object.name)));
    if (object.type != ObjectType::local_queue || deletion.purge) return;
    if (const std::uint64_t depth = queue_depth(tx, object.name); depth > 0)
        throw Refusal(amq::not_empty, object.name,
                      fmt::format("queue {} holds {}", object.name, counted(depth, "message")),
                      "To delete them with it, add PURGE.");
    if (const std::uint64_t archived = tx.store().state(archive_of(object.name)).depth; archived > 0)
        throw Refusal(
            amq::not_empty, object.name,
            fmt::format("the archive of queue {} holds {}", object.name, counted(archived, "message")),
            fmt::format("To delete them with it, add PURGE. To see them: qmdlq list -m {} --queue {} --state "
                        "archived",
                        shell_quoted(tx.manager_name()), shell_quoted(object.name)));
}

void delete_definition(Context& context, const Deletion& deletion) {
    const ObjectClass object_class = deletion.info->object_class;
    const Amq success = wording_of(object_class).deleted;
    // What has arrived for a queue counts against deleting it.
    if (deletion.info->type == ObjectType::local_queue) context.catch_up_with_traffic();
    Transaction& tx = context.tx();
    auto object = damaged_object(tx, *deletion.info, deletion.name);
    if (!object) object = find_object(tx, object_class, deletion.name);
    if (!object)
        return context.already(deletion.ignore_state, success,
                               context.not_found(object_class, deletion.name));
    check_deletion(tx, *object, deletion);
    delete_object(tx, *object);
    if (const auto object_type = authority_object_type(object_class);
        deletion.with_authorities && !object_type.empty())
        for (const auto& record : list_authorities(tx, object_type, object->name))
            erase_authority(tx, record);
    context.changed(success);
}

}  // namespace

Action define_command(Arguments& arguments) {
    auto definition = take_definition(arguments);
    if (!definition) return {};
    definition->like = arguments.text("LIKE");
    definition->replace = arguments.toggle("REPLACE").value_or(false);
    // The SYSTEM objects are patterns, which need lead nowhere. IBM's dumps leave out what is blank in them.
    if (!definition->like && !definition->name.starts_with("SYSTEM."))
        for (const auto attribute : words_of(definition->info->required)) arguments.require(attribute);
    return [definition = std::move(*definition)](Context& context) { define_object(context, definition); };
}

Action alter_command(Arguments& arguments) {
    auto definition = take_definition(arguments);
    if (!definition) return {};
    // FORCE overrides open handles, and no command here keeps one.
    const ObjectClass object_class = definition->info->object_class;
    if (object_class == ObjectClass::manager || object_class == ObjectClass::queue) arguments.toggle("FORCE");
    return [definition = std::move(*definition)](Context& context) { alter_object(context, definition); };
}

Action delete_command(Arguments& arguments) {
    Deletion deletion{types_called(arguments.object()).front()};
    deletion.name = arguments.name(deletion.info->object_class);
    if (deletion.info->type == ObjectType::local_queue)
        deletion.purge = arguments.toggle("PURGE").value_or(false);
    if (deletion.info->object_class == ObjectClass::channel &&
        arguments.choice("CHLTABLE", "QMGR CLNTTBL") == "CLNTTBL")
        deletion.info = &type_info(ObjectType::client_connection);
    deletion.with_authorities = arguments.choice("AUTHREC", "YES NO") != "NO";
    deletion.ignore_state = arguments.ignores_state();
    return [deletion](Context& context) { delete_definition(context, deletion); };
}

}  // namespace qm::mqsc
