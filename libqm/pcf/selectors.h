#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "libqm/mqsc/result.h"
#include "libqm/pcf/parameter.h"

// Which of IBM's numbers stands for which word of MQSC. The rows, in table/, only pair the two: what a value
// may be, and which types have it, is for the attribute table and the MQSC handlers to say.

namespace qm::pcf {

/// The number for one of a field's values. Where several words have a number, the first is meant.
struct Word {
    std::string_view text;
    std::int32_t number;
};

struct Selector {
    enum class Form {
        single,  ///< NAME(value)
        list,    ///< The same, and a list in PCF even if it has one item.
        bits,    ///< A list of words, and in PCF the sum of their numbers.
        flag,    ///< YES is written NAME, and NO is written NONAME.
        option,  ///< Its word is written bare.
    };

    std::int32_t id = 0;
    /// Of the field or the keyword in MQSC.
    std::string_view name;
    /// To which a string is padded with blanks. 0 for an integer, and for text of any length.
    std::size_t length = 0;
    std::span<const Word> words;
    Form form = Form::single;

    /// Nothing for a word that has no number.
    [[nodiscard]] std::optional<Parameter> encode(const mqsc::Field& field) const;
    /// The items as MQSC spells them, without quotes. A number that has no word stays a number.
    [[nodiscard]] std::vector<std::string> decode(const Parameter& parameter) const;
    /// Whether a structure of the type can carry it.
    [[nodiscard]] bool fits(Parameter::Type type) const;
};

using Selectors = std::span<const Selector>;

/// Those of a definition: its name, its type and its attributes. Empty for a class that PCF does not cover.
Selectors selectors_of(ObjectClass object_class);

/// These return null if there is none.
const Selector* find_selector(Selectors selectors, std::int32_t id);
const Selector* find_selector(Selectors selectors, std::string_view name);

/// Up to any NUL, and without trailing blanks.
std::string unpadded(std::string_view text);

}  // namespace qm::pcf
