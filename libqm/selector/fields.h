#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <string_view>

#include "libqm/selector/value.h"

// The names under which a selector reads a descriptor: JMS's, and IBM MQ's Root.MQMD ones.

namespace qm::selector {

/// The message that is being judged.
struct Subject {
    const Descriptor& descriptor;
    const MessageId& id;
    Time now;
    /// Holds the text of values that had to be worked out.
    std::forward_list<std::string> worked_out = {};

    Text keep(std::string text) { return worked_out.emplace_front(std::move(text)); }
};

struct Field {
    /// What the field's fixed size in an MQMD means for a literal that it is compared with.
    enum class Padding {
        none,
        blanks,  ///< Blanks at its end do not count.
        id,      ///< Bytes are filled up to an id with zeros.
        jms_id,  ///< The same, for "ID:" and hex digits.
    };

    std::string_view name;
    Value (*read)(Subject&);
    Padding padding = Padding::none;
    bool reads_id = false;

    /// Gives a literal the form that `read` would give the same value.
    void conform(Property& literal) const;
};

/// Null for any other name, which is then a property's.
const Field* find_field(std::string_view name);
/// Whether only a field can have such a name.
bool is_field_name(std::string_view name);
/// The field's name that this is most likely a slip for.
std::optional<std::string> nearest_field(std::string_view name);

}  // namespace qm::selector
