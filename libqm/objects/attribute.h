#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "libqm/objects/object.h"

// The attribute table. It drives MQSC parsing, DISPLAY, the configuration dump, JSON and the manual.
// Its rows are in table/.

namespace qm {

inline constexpr std::size_t longest_topic_string = 10240;
/// What is kept and shown in place of a password.
inline constexpr std::string_view hidden_secret = "********";

/// A set of object types.
using Types = std::uint32_t;
constexpr Types types(std::same_as<ObjectType> auto... members) {
    return ((Types{1} << static_cast<unsigned>(members)) | ...);
}

struct Attribute {
    enum class Kind : std::uint8_t {
        text,    ///< Up to `most` bytes.
        name,    ///< An object's name, or blank.
        secret,  ///< Text of which only the presence is kept.
        hex,     ///< `most` bytes as upper-case hex digits.
        number,  ///< From `least` to `most`, or one of `words`.
        choice,  ///< One of `words`.
        flag,    ///< Written as its bare name for YES, and with NO in front for NO.
    };

    std::string_view name;
    Kind kind = Kind::text;
    std::string_view initial;
    /// Separated by blanks.
    std::string_view words;
    std::int32_t least = 0;
    std::int32_t most = 0;
    /// For a list, the most items that it holds. Otherwise 0.
    std::uint16_t max_items = 0;
    /// The types, among those of its class, that have it.
    Types owners = ~Types{0};
    /// MQSC shows it and cannot set it.
    bool is_read_only = false;
    /// It is kept and shown, and changes nothing that qmkit does.
    bool is_inert = false;

    [[nodiscard]] constexpr bool belongs_to(ObjectType type) const { return (owners & types(type)) != 0; }
    [[nodiscard]] constexpr bool is_list() const { return max_items != 0; }
    /// What stands between the items of a list in its stored value. Text may hold commas, and never a
    /// newline.
    [[nodiscard]] constexpr char separator() const { return kind == Kind::text ? '\n' : ','; }

    // For writing rows.
    template <class T>
    [[nodiscard]] constexpr Attribute with(T Attribute::*member, T value) const {
        Attribute copy = *this;
        copy.*member = value;
        return copy;
    }
    [[nodiscard]] constexpr Attribute of(Types some) const { return with(&Attribute::owners, some); }
    [[nodiscard]] constexpr Attribute list(std::uint16_t items) const {
        return with(&Attribute::max_items, items);
    }
    [[nodiscard]] constexpr Attribute read_only() const { return with(&Attribute::is_read_only, true); }
    [[nodiscard]] constexpr Attribute inert() const { return with(&Attribute::is_inert, true); }
};

/// The rows of every type of a class, in the order that DISPLAY shows them. A name recurs where types differ.
std::span<const Attribute> attributes_of(ObjectClass object_class);
/// Null if the type has no such attribute.
const Attribute* find_attribute(ObjectType type, std::string_view name);

/// A value that an attribute cannot have.
class BadValue : public Error {
public:
    enum class Fault { form, length, range, name };

    BadValue(Fault fault, const std::string& what) : Error(Exit::refused, what), fault_(fault) {}
    [[nodiscard]] Fault fault() const { return fault_; }

private:
    Fault fault_;
};

/// The value as it is stored: without trailing blanks or leading zeros, a secret hidden. Throws BadValue.
std::string canonical_value(const Attribute& attribute, std::string_view value);
/// What `canonical_value` accepts, in words: "0 to 9 or ASPARENT".
std::string allowed_values(const Attribute& attribute);

/// The words of a list such as `Attribute::words`.
std::vector<std::string_view> words_of(std::string_view list);
bool has_word(std::string_view list, std::string_view word);
/// Tabs do not count.
bool has_control_characters(std::string_view text);

}  // namespace qm
