#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/model/descriptor.h"

// The types and names of message properties.

namespace qm {

/// The most that one message may have.
inline constexpr std::size_t max_properties = 4096;

/// "text", "null", "boolean", "int8" to "int64", "float32", "float64" or "bytes".
std::string_view to_string(PropertyType type);
std::optional<PropertyType> parse_property_type(std::string_view word);
/// All those words, for an error.
std::string property_type_words();

constexpr bool is_integer(PropertyType type) {
    return type >= PropertyType::int8 && type <= PropertyType::int64;
}
constexpr bool is_float(PropertyType type) {
    return type == PropertyType::float32 || type == PropertyType::float64;
}

/// Gives the property this type, and its value the form that `Property` describes. Returns false, and changes
/// nothing, if the value is not one of that type.
bool set_type(Property& property, PropertyType type);
/// Whether its value is in the form of its type. One that came from elsewhere may not be.
bool is_well_formed(const Property& property);
/// The type for a number that names none: int32 or int64 if it is whole and fits, and otherwise float64.
PropertyType type_of_number(std::string_view digits);
/// Nothing unless the whole text is a decimal number that a double can hold, infinity or NaN.
std::optional<double> parse_float(std::string_view text);

/// The place of a property in an MQRFH2, and the one spelling of all its names: "jms.Dst" for
/// "JMSDestination", and "colour" for "usr.colour". A name with no dot is in the folder usr.
std::string_view property_path(std::string_view name);
/// The property with this `property_path`, or null.
const Property* find_property(std::span<const Property> properties, std::string_view path);
/// Adds the property, in place of any that has its name.
void set_property(std::vector<Property>& properties, Property property);

}  // namespace qm
