#include "libqm/selector/value.h"

#include <cmath>

#include "libqm/base/property.h"
#include "libqm/base/text.h"

namespace qm::selector {

Value value_of(const Property& property) {
    const Text text = property.value;
    if (is_integer(property.type)) return number_in(text);
    if (is_float(property.type)) return parse_float(text).value_or(NAN);
    switch (property.type) {
        case PropertyType::null: return Null{};
        case PropertyType::boolean: return text == "true";
        case PropertyType::bytes: return Bytes{text};
        default: return text;
    }
}

Value number_in(Text text) {
    if (const auto whole = parse_integer(text)) return *whole;
    if (const auto real = parse_float(text); real && std::isfinite(*real)) return *real;
    return Null{};
}

}  // namespace qm::selector
