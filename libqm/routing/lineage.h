#pragma once

#include <vector>

#include "libqm/objects/object.h"
#include "libqm/rights/check.h"

namespace qm {

class Transaction;

inline constexpr std::string_view base_topic = "SYSTEM.BASE.TOPIC";

/// The topic objects at and above a topic string, from which it inherits its attributes.
class Lineage {
public:
    Lineage(Transaction& tx, std::string_view topic);

    /// The nearest first, and SYSTEM.BASE.TOPIC last.
    [[nodiscard]] const std::vector<Object>& topics() const { return topics_; }
    /// The nearest topic that does not leave the attribute to its parent, or else the last.
    [[nodiscard]] const Object& giver(std::string_view attribute) const;
    [[nodiscard]] std::string_view text(std::string_view attribute) const {
        return giver(attribute).text(attribute);
    }
    [[nodiscard]] bool uses_dead_letter_queue() const { return text("USEDLQ") != "NO"; }
    /// The string of the nearest topic with WILDCARD(BLOCK). Subscriptions rooted above it get nothing.
    [[nodiscard]] std::string_view highest_root() const;
    /// The authority on the nearest topic on which the user holds it, or else on the nearest of all.
    [[nodiscard]] RequiredAuthority need(Transaction& tx, Authority authority) const;

private:
    std::vector<Object> topics_;
};

/// A topic string as the end of a route: a queue with no limits, and with the defaults that the string
/// inherits. It is named like the address, and is never stored.
Object topic_as_queue(Transaction& tx, std::string_view topic);

}  // namespace qm
