#include "libqm/mqi/property_values.h"

#include <algorithm>

#include "libqm/base/property.h"
#include "libqm/base/text.h"

namespace qm::mqi {
namespace {

/// In the order of `PropertyType`.
constexpr std::array mqi_types{MQTYPE_STRING,  MQTYPE_NULL,       MQTYPE_BOOLEAN, MQTYPE_INT8,
                               MQTYPE_INT16,   MQTYPE_INT32,      MQTYPE_INT64,   MQTYPE_FLOAT32,
                               MQTYPE_FLOAT64, MQTYPE_BYTE_STRING};

/// Calls `use` with a zero of the C type that holds a boolean or a number.
std::string with_c_type(PropertyType type, const auto& use) {
    switch (type) {
        case PropertyType::int8: return use(MQINT8{});
        case PropertyType::int16: return use(MQINT16{});
        case PropertyType::int64: return use(MQINT64{});
        case PropertyType::float32: return use(MQFLOAT32{});
        case PropertyType::float64: return use(MQFLOAT64{});
        default: return use(MQINT32{});
    }
}

}  // namespace

PropertyType property_type_of(MQLONG type) {
    const auto* found = std::ranges::find(mqi_types, type);
    if (found == mqi_types.end())
        refuse(MQRC_PROPERTY_TYPE_ERROR, fmt::format("{} is not a property's type", type));
    return static_cast<PropertyType>(found - mqi_types.begin());
}

MQLONG mqi_type_of(PropertyType type) {
    const auto index = static_cast<std::size_t>(type);
    return mqi_types[index < mqi_types.size() ? index : 0];
}

Property property_from(std::string name, PropertyType type, std::string_view bytes) {
    if (type == PropertyType::text) return {std::move(name), std::string{bytes}};
    if (type == PropertyType::bytes) return {std::move(name), to_hex(bytes), type};
    if (type == PropertyType::null) return {std::move(name), "", type};
    Property property{
        std::move(name), with_c_type(type, [&](auto number) {
            if (bytes.size() != sizeof number)
                refuse(MQRC_BUFFER_LENGTH_ERROR, fmt::format("the type has {} bytes", sizeof number));
            std::memcpy(&number, bytes.data(), sizeof number);
            return type == PropertyType::boolean ? fmt::to_string(number != 0) : fmt::to_string(number);
        })};
    if (!set_type(property, type)) refuse(MQRC_PROP_NUMBER_FORMAT_ERROR);
    return property;
}

std::string bytes_of(const Property& property) {
    const std::string& text = property.value;
    if (property.type == PropertyType::bytes) return from_hex(text).value_or("");
    if (property.type != PropertyType::boolean && !is_integer(property.type) && !is_float(property.type))
        return text;
    return with_c_type(property.type, [&]<class Number>(Number number) {
        if constexpr (std::is_floating_point_v<Number>) {
            number = static_cast<Number>(parse_float(text).value_or(0));
        } else {
            number = static_cast<Number>(parse_integer(text).value_or(text == "true" ? 1 : 0));
        }
        return std::string{reinterpret_cast<const char*>(&number), sizeof number};
    });
}

Property converted(Property property, PropertyType type) {
    const PropertyType from = property.type;
    if (from == type) return property;
    const bool widens =
        from < type && ((is_integer(from) && is_integer(type)) || (is_float(from) && is_float(type)));
    const bool from_boolean = from == PropertyType::boolean && is_integer(type);
    if (from_boolean) property.value = property.value == "true" ? "1" : "0";
    if (from == PropertyType::boolean && type == PropertyType::text)
        property.value = to_upper(property.value);
    if (from == PropertyType::null || type == PropertyType::null ||
        (from != PropertyType::text && type != PropertyType::text && !widens && !from_boolean))
        refuse(MQRC_PROP_CONV_NOT_SUPPORTED,
               fmt::format("{} is not converted to {}", to_string(from), to_string(type)));
    if (!set_type(property, type)) refuse(MQRC_PROP_NUMBER_FORMAT_ERROR);
    return property;
}

}  // namespace qm::mqi
