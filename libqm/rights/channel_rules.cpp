#include "libqm/rights/channel_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "libqm/manager/transaction.h"
#include "libqm/objects/table/rows.h"

namespace qm {
namespace {

struct RuleAttribute {
    Attribute attribute;
    std::string_view rule_types;
};

constexpr std::string_view mapping_types = "SSLPEERMAP USERMAP QMGRMAP ADDRESSMAP";

constexpr auto rule_attributes = std::to_array<RuleAttribute>({
    {table::description, channel_rule_types},
    {table::text("CUSTOM", 128), channel_rule_types},
    {table::text("SSLPEER", 1024), "SSLPEERMAP"},
    {table::text("SSLCERTI", 1024), "SSLPEERMAP"},
    {table::text("ADDRESS", 264), mapping_types},
    {table::text("CLNTUSER", 1024), "USERMAP"},
    {table::text("QMNAME", longest_name), "QMGRMAP"},
    {table::text("ADDRLIST", 264).list(256), "BLOCKADDR"},
    {table::text("USERLIST", 1024).list(100), "BLOCKUSER"},
    {table::text("MCAUSER", 1024), mapping_types},
    {table::choice("USERSRC", "MAP NOACCESS CHANNEL"), mapping_types},
    {table::choice("CHCKCLNT", "ASQMGR REQUIRED REQDADM"), mapping_types},
    {table::choice("WARN", table::no), channel_rule_types},
});

ChannelRule default_rule(std::string profile, std::string type, const std::vector<Setting>& settings) {
    ChannelRule rule{std::move(profile), std::move(type)};
    for (const auto& [name, value] : settings) rule.set(name, value);
    return rule;
}

}  // namespace

std::vector<const Attribute*> channel_rule_attributes(std::string_view type) {
    std::vector<const Attribute*> attributes;
    for (const auto& [attribute, rule_types] : rule_attributes)
        if (has_word(rule_types, type)) attributes.push_back(&attribute);
    return attributes;
}

std::string_view ChannelRule::text(std::string_view attribute) const {
    for (const Setting& given : attributes)
        if (given.name == attribute) return given.value;
    for (const auto& row : rule_attributes)
        if (row.attribute.name == attribute && has_word(row.rule_types, type)) return row.attribute.initial;
    return {};
}

void ChannelRule::set(std::string_view attribute, std::string_view value) {
    std::vector<Setting> updated;
    for (const Attribute* row : channel_rule_attributes(type)) {
        std::string kept =
            row->name == attribute ? canonical_value(*row, value) : std::string{text(row->name)};
        if (kept != row->initial) updated.push_back({std::string{row->name}, std::move(kept)});
    }
    attributes = std::move(updated);
}

bool ChannelRule::uses(std::string_view attribute) const {
    const std::string_view source = text("USERSRC");
    if (attribute == "MCAUSER") return source == "MAP";
    if (attribute == "CHCKCLNT") return source != "NOACCESS" && type != "QMGRMAP";
    if (attribute == "WARN") return source.empty() || source == "NOACCESS";
    return true;
}

std::string ChannelRule::key() const {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", profile, type, text("SSLPEER"), text("SSLCERTI"),
                       text("CLNTUSER"), text("QMNAME"), text("ADDRESS"));
}

std::vector<ChannelRule> default_channel_rules() {
    return {
        default_rule("*", "BLOCKUSER",
                     {{"DESCR", "Default rule to disallow privileged users"}, {"USERLIST", "*MQADMIN"}}),
        default_rule("SYSTEM.*", "ADDRESSMAP",
                     {{"DESCR", "Default rule to disable all SYSTEM channels"},
                      {"ADDRESS", "*"},
                      {"USERSRC", "NOACCESS"}}),
        default_rule("SYSTEM.ADMIN.SVRCONN", "ADDRESSMAP",
                     {{"DESCR", "Default rule to allow MQ Explorer access"},
                      {"ADDRESS", "*"},
                      {"USERSRC", "CHANNEL"}}),
    };
}

std::optional<ChannelRule> find_channel_rule(Transaction& tx, const ChannelRule& key) {
    return tx.find<ChannelRule>(key.key());
}

std::vector<ChannelRule> list_channel_rules(Transaction& tx, std::string_view prefix) {
    return tx.list<ChannelRule>(prefix);
}

void save_channel_rule(Transaction& tx, ChannelRule rule) {
    rule.altered = tx.now();
    tx.save(rule.key(), rule);
}

void erase_channel_rule(Transaction& tx, const ChannelRule& key) {
    tx.erase<ChannelRule>(key.key());
}

}  // namespace qm
