#include "libqm/objects/object.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/types.h"

namespace qm {
namespace {

const Attribute& attribute_of_type(ObjectType type, std::string_view name) {
    const Attribute* attribute = find_attribute(type, name);
    if (attribute == nullptr)
        throw std::logic_error(fmt::format("{} has no attribute {}", type_info(type).word, name));
    return *attribute;
}

}  // namespace

std::string_view Object::text(std::string_view attribute) const {
    for (const Setting& given : attributes)
        if (given.name == attribute) return given.value;
    return attribute_of_type(type, attribute).initial;
}

std::int64_t Object::number(std::string_view attribute) const {
    return parse_integer(text(attribute)).value_or(-1);
}

std::vector<std::string> Object::items(std::string_view attribute) const {
    return split(text(attribute), attribute_of_type(type, attribute).separator());
}

void Object::set(std::string_view attribute, std::string_view value) {
    const Attribute& row = attribute_of_type(type, attribute);
    std::string canonical = canonical_value(row, value);
    auto place = std::ranges::lower_bound(attributes, row.name, {}, &Setting::name);
    if (place != attributes.end() && place->name == row.name) place = attributes.erase(place);
    if (canonical != row.initial) attributes.insert(place, {std::string{row.name}, std::move(canonical)});
}

}  // namespace qm
