#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

// Topic strings: levels with a / between them. An empty level counts, so `a`, `/a` and `a/` differ.

namespace qm {

/// A topic as an address. No queue's name has a colon, so it can stand wherever one does: in a transmission
/// header, a dead-letter header or an option.
Address topic_address(std::string_view topic, std::string_view manager = {});
/// The topic string, if the address is a topic's. It points into `address`.
std::optional<std::string_view> topic_of(const Address& address);
/// The refusal of a name that leads to a topic, where only a queue can serve as `role`.
Error not_a_queue(const Address& address, std::string_view role);

/// Throws Error (2425) if it is empty, too long, or has control characters.
void check_topic_string(std::string_view topic);
/// Whether `topic` is `root`, or has it as its first levels.
bool is_within(std::string_view topic, std::string_view root);
/// `a/b/c`, `a/b`, `a`, and last the empty string, which stands for the top of the tree.
std::vector<std::string_view> ancestry_of(std::string_view topic);

/// What a subscription asks for.
struct TopicFilter {
    std::string text;
    /// WSCHEMA(CHAR): `*` is any run of characters, `?` is one, and `%` escapes them. Otherwise a level
    /// that is `#` stands for any number of levels, and one that is `+` for exactly one.
    bool by_character = false;

    /// Takes time in proportion to the product of the two lengths, at worst.
    [[nodiscard]] bool matches(std::string_view topic) const;
    /// The levels before the first wildcard. It is in the ancestry of every string that matches.
    [[nodiscard]] std::string root() const;

    static void fields(auto& field) {
        field(1, &TopicFilter::text);
        field(2, &TopicFilter::by_character);
    }
};

}  // namespace qm
