#pragma once

#include <string>
#include <string_view>

#include "libqm/mqi/arguments.h"
#include "storage/model/descriptor.h"

// A property's value, between the text in which it is stored and the bytes of a C variable.
namespace qm::mqi {

/// Refuses with 2473 a number that is no MQTYPE.
PropertyType property_type_of(MQLONG type);
MQLONG mqi_type_of(PropertyType type);

/// Refuses with 2005 if there are not as many bytes as the type has.
Property property_from(std::string name, PropertyType type, std::string_view bytes);
std::string bytes_of(const Property& property);
/// By the rules of JMS. Refuses with 2470 or 2472.
Property converted(Property property, PropertyType type);

}  // namespace qm::mqi
