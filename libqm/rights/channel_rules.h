#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libqm/objects/attribute.h"

// Channel authentication records (CHLAUTH). They are stored and shown, and decide nothing: no client
// connects, and a peer is known by its key.

namespace qm {

class Transaction;

inline constexpr std::string_view channel_rule_types =
    "SSLPEERMAP USERMAP QMGRMAP ADDRESSMAP BLOCKUSER BLOCKADDR";

/// The attributes of a rule of one of those types, in the order that DISPLAY shows them.
std::vector<const Attribute*> channel_rule_attributes(std::string_view type);

struct ChannelRule {
    static constexpr std::string_view record_kind = "chlauth";

    /// A channel's name, perhaps generic.
    std::string profile;
    std::string type;
    /// Those that differ from their initial values, in the order of `channel_rule_attributes`.
    std::vector<Setting> attributes;
    Time altered;

    /// Blank for an attribute that the type lacks.
    [[nodiscard]] std::string_view text(std::string_view attribute) const;
    /// The type must have the attribute. Throws BadValue.
    void set(std::string_view attribute, std::string_view value);
    /// Whether the attribute means anything beside the others: MCAUSER does only with USERSRC(MAP).
    [[nodiscard]] bool uses(std::string_view attribute) const;
    /// The same for two rules if one would replace the other.
    [[nodiscard]] std::string key() const;

    static void fields(auto& field) {
        field(1, &ChannelRule::profile);
        field(2, &ChannelRule::type);
        field(3, &ChannelRule::attributes);
        field(4, &ChannelRule::altered);
    }
};

/// The rules of a new manager.
std::vector<ChannelRule> default_channel_rules();

std::optional<ChannelRule> find_channel_rule(Transaction& tx, const ChannelRule& key);
/// Those whose profiles start with `prefix`, by profile and type.
std::vector<ChannelRule> list_channel_rules(Transaction& tx, std::string_view prefix = {});
void save_channel_rule(Transaction& tx, ChannelRule rule);
void erase_channel_rule(Transaction& tx, const ChannelRule& key);

}  // namespace qm
