#include "libqm/mqsc/dump.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/define/defaults.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/display.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/rights/authority.h"
#include "libqm/rights/channel_rules.h"
#include "libqm/rights/check.h"
#include "libqm/rights/grants.h"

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

    std::string run() && {
        if (options_.layout < DumpOptions::Layout::setmqaut) {
            script_ =
                fmt::format("{0:*<79}\n* Queue manager name: {1}\n* Queue manager platform: UNIX\n{0:*<79}\n",
                            "", tx_.manager_name());
            if (options_.objects && includes("QMGR", tx_.manager_name())) dump_manager();
            for (const ObjectClass object_class : dumped_classes)
                if (object_class == ObjectClass::subscription ? options_.subscriptions : options_.objects)
                    dump_class(object_class);
            if (options_.channel_rules) dump_channel_rules();
        }
        if (options_.authorities) dump_authorities();
        require_rights(tx_, needs_);
        return std::move(script_);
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

    void add(std::string_view start, const Words& parameters) {
        constexpr std::string_view new_line = " +\n   ";
        script_ += start;
        for (const auto& parameter : parameters) {
            const bool breaks =
                options_.layout == DumpOptions::Layout::line_per_attribute ||
                (options_.layout == DumpOptions::Layout::two_lines && &parameter == parameters.data());
            script_.append(breaks ? new_line : " ").append(parameter);
        }
        script_ += '\n';
    }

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
        parameters.emplace_back("FORCE");
        add("ALTER QMGR", parameters);
    }

    void dump_object(const Object& object) {
        const TypeInfo& info = type_info(object.type);
        needs_.push_back(RequiredAuthority::on(info.object_class, object.name, authorities(Authority::dsp)));
        Words parameters;
        if (!info.selector.empty()) parameters.push_back(fmt::format("{}({})", info.selector, info.word));
        add_settings(parameters, object, pattern_of(tx_, object.type));
        parameters.emplace_back("REPLACE");
        add("DEFINE " + named(info.keyword, object.name), parameters);
    }

    void dump_class(ObjectClass object_class) {
        for (const Object& original : originals_) {
            if (class_of(original.type) != object_class || !includes(original)) continue;
            const auto object = find_object(tx_, object_class, original.name);
            if (object && can_replace(original, *object)) continue;
            Words parameters{"IGNSTATE(YES)"};
            if (object_class == ObjectClass::client_channel) parameters.emplace_back("CHLTABLE(CLNTTBL)");
            add("DELETE " + named(type_info(original.type).keyword, original.name), parameters);
        }
        for (const Object& object : objects_matching(tx_, object_class, pattern_))
            if (includes(object) && !is_transient(object)) dump_object(object);
    }

    void dump_channel_rules() {
        for (const ChannelRule& original : default_channel_rules())
            if (includes("CHANNEL", original.profile) && !find_channel_rule(tx_, original))
                add("SET " + named("CHLAUTH", original.profile),
                    {fmt::format("TYPE({})", original.type), "ACTION(REMOVEALL)"});
        for (const ChannelRule& rule : list_channel_rules(tx_)) {
            if (!includes("CHANNEL", rule.profile)) continue;
            Words parameters{fmt::format("TYPE({})", rule.type)};
            for (const Attribute* attribute : channel_rule_attributes(rule.type)) {
                const std::string_view value = rule.text(attribute->name);
                if (rule.uses(attribute->name) && (options_.all_attributes || value != attribute->initial))
                    parameters.push_back(as_parameter(*attribute, value));
            }
            parameters.emplace_back("ACTION(REPLACE)");
            add("SET " + named("CHLAUTH", rule.profile), parameters);
        }
    }

    void dump_authorities() {
        for (const AuthorityRecord& record : list_authorities(tx_)) {
            if (!includes(record.object_type, record.profile)) continue;
            if (options_.layout == DumpOptions::Layout::setmqaut) {
                script_ += setmqaut_line(tx_.manager_name(), record) + "\n";
            } else if (options_.layout == DumpOptions::Layout::grtmqmaut) {
                script_ += grtmqmaut_line(tx_.manager_name(), record) + "\n";
            } else {
                add("SET AUTHREC",
                    {named("PROFILE", record.profile), named(record.entity.keyword(), record.entity.name),
                     fmt::format("OBJTYPE({})", record.object_type),
                     fmt::format("AUTHADD({})", fmt::join(authority_names(record.granted), ","))});
            }
        }
    }

    Transaction& tx_;
    const DumpOptions& options_;
    const Pattern pattern_;
    const std::vector<Object> originals_ = default_objects();
    std::string script_;
    std::vector<RequiredAuthority> needs_{RequiredAuthority::on_manager(Authority::dsp)};
};

}  // namespace

std::string dump_configuration(Manager& manager, const DumpOptions& options) {
    Transaction tx{manager};
    return Dumper{tx, options}.run();
}

}  // namespace qm::mqsc
