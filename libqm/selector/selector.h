#pragma once

#include <memory>
#include <string_view>

#include "storage/model/descriptor.h"

namespace qm {

namespace selector {
struct Expression;
}

/// A JMS message selector, such as "amount > 99 AND region IN ('n', 's')". It never changes, so copies and
/// threads share it.
class Selector {
public:
    /// In bytes. It is IBM MQ's limit.
    static constexpr std::size_t max_length = 10240;
    /// How deep brackets, NOTs and signs may lie within each other.
    static constexpr std::size_t max_nesting = 100;

    using Typing = SelectorTyping;

    /// Throws Error (2459), which shows the column of the mistake.
    Selector(std::string_view text, Typing typing);

    /// Whether the selector is true of a message at the time `now`. One that is unknown selects nothing.
    [[nodiscard]] bool matches(const Descriptor& descriptor, const MessageId& id, Time now) const;
    /// Whether it names the message's id. If not, it has one answer for all that share a descriptor.
    [[nodiscard]] bool reads_id() const { return reads_id_; }

private:
    std::shared_ptr<const selector::Expression> expression_;
    Typing typing_;
    bool reads_id_;
};

/// Throws as the constructor does.
void check_selector(std::string_view text);

}  // namespace qm
