#include "libqm/mqsc/dump.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/define/defaults.h"
#include "libqm/delivery/redirects.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/jobs/template.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/display.h"
#include "libqm/mqsc/script.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/rights/authority.h"
#include "libqm/rights/channel_rules.h"
#include "libqm/rights/check.h"
#include "libqm/rights/grants.h"
#include "libqm/state/task.h"
#include "libqm/transport/peers.h"

namespace qm::mqsc {
namespace {

using Words = std::vector<std::string>;

/// A subscription needs its topic, so it comes later.
constexpr ObjectClass dumped_classes[] = {
    ObjectClass::queue,          ObjectClass::namelist, ObjectClass::process,     ObjectClass::channel,
    ObjectClass::client_channel, ObjectClass::authinfo, ObjectClass::listener,    ObjectClass::service,
    ObjectClass::comminfo,       ObjectClass::topic,    ObjectClass::subscription};

std::string named(std::string_view keyword, std::string_view name) {
    return fmt::format("{}({})", keyword, in_quotes(name));
}

std::string as_parameter(const Attribute& attribute, std::string_view value) {
    using Kind = Attribute::Kind;
    if (attribute.kind == Kind::flag) return fmt::format("{}{}", value == "YES" ? "" : "NO", attribute.name);
    if (attribute.kind == Kind::number || attribute.kind == Kind::choice || attribute.kind == Kind::hex)
        return fmt::format("{}({})", attribute.name, value);
    // IBM MQ would take a blank as part of a topic string or a selector.
    if (value.empty()) return named(attribute.name, has_word("TOPICSTR SELECTOR", attribute.name) ? "" : " ");
    if (!attribute.is_list()) return named(attribute.name, value);
    auto items = split(value, attribute.separator());
    for (auto& item : items) item = in_quotes(item);
    return fmt::format("{}({})", attribute.name, fmt::join(items, ","));
}

/// What programs make for themselves is no part of the configuration.
bool is_transient(const Object& object) {
    if (object.type == ObjectType::local_queue)
        return object.is("DEFTYPE", "TEMPDYN") || object.name.starts_with(managed_queue_prefix);
    return object.type == ObjectType::subscription && !object.is("DURABLE", "YES");
}

/// Whether DEFINE ... REPLACE can turn one into the other.
bool can_replace(const Object& original, const Object& object) {
    return original.type == object.type &&
           (object.type != ObjectType::topic || object.is("TOPICSTR", original.text("TOPICSTR")));
}

/// The command that makes the record on IBM i, which has neither `move` nor `reroute`.
std::string grtmqmaut_line(std::string_view manager, const AuthorityRecord& record) {
    const std::map<std::string_view, std::string_view> types{
        {"QMGR", "MQM"},       {"QUEUE", "Q"},      {"CHANNEL", "CHL"},
        {"CLNTCONN", "CLTCN"}, {"LISTENER", "LSR"}, {"NAMELIST", "NMLIST"},
        {"PROCESS", "PRC"},    {"SERVICE", "SVC"},  {"RQMNAME", "RMTMQMNAME"}};
    const auto type = types.find(record.object_type);
    Words names = authority_names(record.granted & ~authorities(Authority::move, Authority::reroute));
    for (std::string& name : names) name.insert(0, has_word("CHG CLR CRT DLT DSP", name) ? "*ADM" : "*");
    return fmt::format("GRTMQMAUT OBJ({}) OBJTYPE(*{}) USER({}) AUT({}) MQMNAME({})",
                       in_quotes(record.object_type == "QMGR" ? manager : record.profile),
                       type == types.end() ? record.object_type : type->second,
                       mqsc_quoted(record.entity.name), fmt::join(names, " "), in_quotes(manager));
}

class Dumper {
public:
    Dumper(Transaction& tx, const DumpOptions& options)
        : tx_(tx), options_(options), pattern_(options.name) {}

    std::vector<Definition> run() && {
        if (options_.objects && includes("QMGR", tx_.manager_name())) dump_manager();
        for (const ObjectClass object_class : dumped_classes)
            if (object_class == ObjectClass::subscription ? options_.subscriptions : options_.objects)
                dump_class(object_class);
        if (options_.channel_rules) dump_channel_rules();
        for (const AuthorityRecord& record : authority_records()) dump_authority(record);
        if (options_.own_objects && options_.object_type.empty()) dump_own_objects();
        require_rights(tx_, needs_);
        return std::move(definitions_);
    }

    std::vector<AuthorityRecord> authority_records() {
        require_rights(tx_, {RequiredAuthority::on_manager(Authority::dsp)});
        std::vector<AuthorityRecord> records = list_authorities(tx_);
        std::erase_if(records, [&](const AuthorityRecord& record) {
            return !options_.authorities || !includes(record.object_type, record.profile);
        });
        return records;
    }

private:
    [[nodiscard]] bool includes(std::string_view object_type, std::string_view name) const {
        return (options_.object_type.empty() || options_.object_type == object_type) &&
               pattern_.matches(name);
    }

    [[nodiscard]] bool includes(const Object& object) const {
        const ObjectClass object_class = class_of(object.type);
        if (object_class == ObjectClass::client_channel && includes("CHANNEL", object.name)) return true;
        return includes(
            object_class == ObjectClass::subscription ? "SUB" : authority_object_type(object_class),
            object.name);
    }

    void add(Definition definition) { definitions_.push_back(std::move(definition)); }

    /// An attribute is left out only if it is the same in the table and in the type's pattern. So it comes
    /// out right whether the script has replaced the pattern by then or not.
    void add_settings(Words& parameters, const Object& object, const Object& pattern) const {
        const bool managed = object.type == ObjectType::subscription && object.is("DESTCLAS", "MANAGED");
        for (const Attribute& attribute : attributes_of(class_of(object.type))) {
            if (attribute.is_read_only || !attribute.belongs_to(object.type)) continue;
            if (managed && has_word("DEST DESTQMGR", attribute.name)) continue;
            const std::string_view value = object.text(attribute.name);
            if (options_.all_attributes || value != attribute.initial ||
                value != pattern.text(attribute.name) ||
                has_word(type_info(object.type).required, attribute.name))
                parameters.push_back(as_parameter(attribute, value));
        }
    }

    void dump_manager() {
        const Object manager = manager_object(tx_);
        Words parameters;
        add_settings(parameters, manager, manager);
        add({"ALTER", "QMGR", {}, parameters, "FORCE"});
    }

    void dump_object(const Object& object) {
        const TypeInfo& info = type_info(object.type);
        needs_.push_back(RequiredAuthority::on(info.object_class, object.name, authorities(Authority::dsp)));
        Words keys;
        Words parameters;
        if (!info.selector.empty()) keys.push_back(fmt::format("{}({})", info.selector, info.word));
        add_settings(parameters, object, pattern_of(tx_, object.type));
        add({"DEFINE", named(info.keyword, object.name), keys, parameters, "REPLACE"});
    }

    void dump_class(ObjectClass object_class) {
        for (const Object& original : originals_) {
            if (class_of(original.type) != object_class || !includes(original)) continue;
            const auto object = find_object(tx_, object_class, original.name);
            if (object && can_replace(original, *object)) continue;
            Words parameters{"IGNSTATE(YES)"};
            if (object_class == ObjectClass::client_channel) parameters.emplace_back("CHLTABLE(CLNTTBL)");
            add({"DELETE", named(type_info(original.type).keyword, original.name), parameters});
        }
        for (const Object& object : objects_matching(tx_, object_class, pattern_))
            if (includes(object) && !is_transient(object)) dump_object(object);
    }

    void dump_channel_rules() {
        for (const ChannelRule& original : default_channel_rules())
            if (includes("CHANNEL", original.profile) && !find_channel_rule(tx_, original))
                add({"SET",
                     named("CHLAUTH", original.profile),
                     {fmt::format("TYPE({})", original.type)},
                     {},
                     "ACTION(REMOVEALL)"});
        for (const ChannelRule& rule : list_channel_rules(tx_)) {
            if (!includes("CHANNEL", rule.profile)) continue;
            // A profile may have many rules of one type, so all that a rule says tells it from the others.
            Definition definition{"SET",
                                  named("CHLAUTH", rule.profile),
                                  {fmt::format("TYPE({})", rule.type)},
                                  {},
                                  "ACTION(REPLACE)"};
            for (const Attribute* attribute : channel_rule_attributes(rule.type)) {
                const std::string_view value = rule.text(attribute->name);
                if (rule.uses(attribute->name) && (options_.all_attributes || value != attribute->initial))
                    (value == attribute->initial ? definition.settings : definition.keys)
                        .push_back(as_parameter(*attribute, value));
            }
            add(std::move(definition));
        }
    }

    void dump_authority(const AuthorityRecord& record) {
        add({"SET",
             "AUTHREC",
             {named("PROFILE", record.profile), named(record.entity.keyword(), record.entity.name),
              fmt::format("OBJTYPE({})", record.object_type)},
             {fmt::format("AUTHADD({})", fmt::join(authority_names(record.granted), ","))}});
    }

    void dump_own_objects() {
        const auto set = [&](std::string_view keyword, const std::string& name, Words settings) {
            if (pattern_.matches(name)) add({"SET", named(keyword, name), {}, std::move(settings), "", true});
        };
        for (const auto& [connection, target] : connection_maps(tx_))
            set("CONNMAP", connection, {named("QMNAME", target)});
        for (const Redirect& redirect : tx_.list<Redirect>())
            set("REDIRECT", to_string(redirect.source), {named("TARGET", to_string(redirect.target))});
        for (const RerouteTemplate& saved : tx_.list<RerouteTemplate>()) {
            Words items;
            for (const OptionText& option : template_options(saved, SIZE_MAX))
                items.push_back(in_quotes(option.encode()));
            set("TEMPLATE", saved.name, {fmt::format("OPTIONS({})", fmt::join(items, ","))});
        }
        for (const Task& task : all_tasks(tx_)) {
            const auto& [name, source, unit, target, description] = task.definition;
            set("TASK", name,
                {named("SOURCE", source), named("UNIT", unit), named("TARGET", target),
                 named("DESCR", description.empty() ? " " : description),
                 task.stopped ? "STATUS(STOPPED)" : "STATUS(RUNNING)"});
        }
    }

    Transaction& tx_;
    const DumpOptions& options_;
    const Pattern pattern_;
    const std::vector<Object> originals_ = default_objects();
    std::vector<Definition> definitions_;
    std::vector<RequiredAuthority> needs_;
};

/// A command of qmkit's own stays on one line, as only that line is a comment to IBM MQ.
std::string command_text(const Definition& definition, DumpOptions::Layout layout) {
    using enum DumpOptions::Layout;
    Words parameters = definition.keys;
    parameters.insert(parameters.end(), definition.settings.begin(), definition.settings.end());
    if (!definition.manner.empty()) parameters.push_back(definition.manner);
    std::string text = fmt::format("{}{} {}", definition.is_own ? own_command_prefix : "", definition.verb,
                                   definition.object);
    for (const std::string& parameter : parameters) {
        const bool breaks =
            layout == line_per_attribute || (layout == two_lines && &parameter == parameters.data());
        text.append(breaks && !definition.is_own ? " +\n   " : " ").append(parameter);
    }
    return text + '\n';
}

}  // namespace

std::vector<Definition> list_configuration(Manager& manager, const DumpOptions& options) {
    Snapshot tx{manager};
    return Dumper{tx, options}.run();
}

std::string dump_configuration(Manager& manager, const DumpOptions& options) {
    std::string script;
    if (options.layout >= DumpOptions::Layout::setmqaut) {
        Snapshot tx{manager};
        for (const AuthorityRecord& record : Dumper{tx, options}.authority_records())
            script +=
                (options.layout == DumpOptions::Layout::setmqaut ? setmqaut_line(manager.name(), record)
                                                                 : grtmqmaut_line(manager.name(), record)) +
                "\n";
        return script;
    }
    script = fmt::format("{0:*<79}\n* Queue manager name: {1}\n* Queue manager platform: UNIX\n{0:*<79}\n",
                         "", manager.name());
    for (const Definition& definition : list_configuration(manager, options))
        script += command_text(definition, options.layout);
    return script;
}

}  // namespace qm::mqsc
