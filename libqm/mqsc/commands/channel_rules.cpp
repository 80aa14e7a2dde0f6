// SET and DISPLAY CHLAUTH.

#include "libqm/rights/channel_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/display.h"

namespace qm::mqsc {
namespace {

constexpr Amq rule_set{"AMQ8877I", "IBM MQ channel authentication record set."};
constexpr Amq rule_heading{"AMQ8878I", "Display channel authentication record details."};
constexpr Amq rule_exists{"AMQ8883E", "Channel authentication record already exists."};
constexpr Amq no_rule{"AMQ8884E", "Channel authentication record not found."};

/// The attribute that says whom a rule is about.
std::string_view subject_of(std::string_view type) {
    if (type == "BLOCKUSER") return "USERLIST";
    if (type == "BLOCKADDR") return "ADDRLIST";
    if (type == "SSLPEERMAP") return "SSLPEER";
    if (type == "USERMAP") return "CLNTUSER";
    return type == "QMGRMAP" ? "QMNAME" : "ADDRESS";
}

bool is_block_list(const ChannelRule& rule) {
    return rule.type.starts_with("BLOCK");
}

void store_rule(Context& context, const ChannelRule& rule, const std::optional<ChannelRule>& before) {
    if (before && before->attributes == rule.attributes) return context.unchanged(rule_set);
    save_channel_rule(context.tx(), rule);
    context.changed(rule_set);
}

/// A block list gains the items that it lacks. Any other rule is added only once.
void add_rule(Context& context, const ChannelRule& rule) {
    const auto before = find_channel_rule(context.tx(), rule);
    if (!before) return store_rule(context, rule, before);
    if (!is_block_list(rule)) {
        if (!context.settings().idempotent) throw Refusal(rule_exists);
        return store_rule(context, rule, before);
    }
    const std::string_view subject = subject_of(rule.type);
    auto items = split(before->text(subject), '\n');
    for (auto& item : split(rule.text(subject), '\n'))
        if (std::ranges::count(items, item) == 0) items.push_back(std::move(item));
    ChannelRule merged = *before;
    for (const auto& [name, value] : rule.attributes) merged.set(name, value);
    merged.set(subject, fmt::to_string(fmt::join(items, "\n")));
    store_rule(context, merged, before);
}

void remove_rule(Context& context, const ChannelRule& rule) {
    const auto before = find_channel_rule(context.tx(), rule);
    if (!before) return context.already(false, rule_set, Refusal(no_rule));
    if (is_block_list(rule)) {
        const std::string_view subject = subject_of(rule.type);
        const auto unwanted = split(rule.text(subject), '\n');
        auto items = split(before->text(subject), '\n');
        std::erase_if(items, [&](const auto& item) { return std::ranges::count(unwanted, item) != 0; });
        ChannelRule rest = *before;
        rest.set(subject, fmt::to_string(fmt::join(items, "\n")));
        if (!items.empty()) return store_rule(context, rest, before);
    }
    erase_channel_rule(context.tx(), rule);
    context.changed(rule_set);
}

void remove_all_rules(Context& context, const ChannelRule& rule) {
    bool erased = false;
    for (const ChannelRule& found : list_channel_rules(context.tx(), rule.profile)) {
        if (found.profile != rule.profile || found.type != rule.type) continue;
        erase_channel_rule(context.tx(), found);
        erased = true;
    }
    if (!erased) return context.unchanged(rule_set);
    context.changed(rule_set);
}

Row rule_row(const ChannelRule& rule) {
    Row row;
    row.text("CHLAUTH", rule.profile).text("TYPE", rule.type);
    for (const Attribute* attribute : channel_rule_attributes(rule.type))
        if (rule.uses(attribute->name))
            row.fields.push_back(Field::of(*attribute, std::string{rule.text(attribute->name)}));
    return row.stamp("ALTDATE", "ALTTIME", rule.altered);
}

bool rule_is_chosen(const ChannelRule& rule, const Pattern& pattern, std::string_view match) {
    if (match == "EXACT") return rule.profile == pattern.text();
    if (match == "ALL") return Pattern{rule.profile}.matches(pattern.text());
    return pattern.matches(rule.profile);
}

}  // namespace

Action set_channel_rule(Arguments& arguments) {
    arguments.mark_inert("CHLAUTH");
    ChannelRule rule{arguments.name(), arguments.choice("TYPE", channel_rule_types).value_or("")};
    std::string plain = rule.profile;
    std::ranges::replace(plain, '*', 'X');
    if (!is_valid_name(plain))
        arguments.reject("",
                         "a CHLAUTH profile is a channel's name, in which * may stand for other characters",
                         amq::name_error);
    if (rule.type.empty()) arguments.abandon_for_lack_of("TYPE");
    for (const Attribute* attribute : channel_rule_attributes(rule.type))
        if (const auto value = arguments.value(*attribute)) rule.set(attribute->name, *value);
    for (const Attribute* attribute : channel_rule_attributes(rule.type))
        if (!rule.uses(attribute->name)) rule.set(attribute->name, attribute->initial);
    const std::string action = arguments.choice("ACTION", "ADD REPLACE REMOVE REMOVEALL").value_or("ADD");
    const auto require_value = [&](std::string_view attribute) {
        if (rule.text(attribute).empty())
            arguments.reject(attribute, fmt::format("this rule needs a value for {}", attribute));
    };
    if (action != "REMOVEALL") require_value(subject_of(rule.type));
    if (!action.starts_with("REMOVE") && rule.uses("MCAUSER")) require_value("MCAUSER");
    return [rule, action](Context& context) {
        if (action == "ADD") return add_rule(context, rule);
        if (action == "REMOVE") return remove_rule(context, rule);
        if (action == "REMOVEALL") return remove_all_rules(context, rule);
        store_rule(context, rule, find_channel_rule(context.tx(), rule));
    };
}

Action display_channel_rules(Arguments& arguments) {
    Pattern pattern{arguments.name()};
    const std::string type =
        arguments.choice("TYPE", "ALL SSLPEERMAP USERMAP QMGRMAP ADDRESSMAP BLOCKUSER BLOCKADDR")
            .value_or("ALL");
    const std::string match = arguments.choice("MATCH", "GENERIC EXACT ALL RUNCHECK").value_or("GENERIC");
    if (match == "RUNCHECK") {
        arguments.mark_inert("CHLAUTH");
        for (const auto keyword : words_of("ADDRESS CLNTUSER QMNAME SSLPEER SSLCERTI"))
            arguments.text(keyword);
    }
    const Display display{
        arguments,
        std::move(pattern),
        {.heading = rule_heading,
         .none = no_rule,
         .always = "CHLAUTH TYPE SSLPEER SSLCERTI ADDRESS CLNTUSER QMNAME ADDRLIST USERLIST MCAUSER USERSRC",
         .others = "DESCR CUSTOM CHCKCLNT WARN ALTDATE ALTTIME"}};
    return [=](Context& context) {
        if (match == "RUNCHECK")
            throw Refusal(amq::failed, "",
                          "MATCH(RUNCHECK) has no answer here: CHLAUTH rules are stored, and decide nothing");
        std::vector<Row> rows;
        for (const ChannelRule& rule :
             list_channel_rules(context.tx(), match == "ALL" ? "" : display.pattern().prefix()))
            if ((type == "ALL" || rule.type == type) && rule_is_chosen(rule, display.pattern(), match))
                rows.push_back(rule_row(rule));
        display.show(context, std::move(rows));
    };
}

}  // namespace qm::mqsc
