#include "libqm/base/property.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "libqm/base/text.h"

namespace qm {
namespace {

/// In the order of `PropertyType`.
constexpr std::array<std::string_view, 10> property_type_names{
    "text", "null", "boolean", "int8", "int16", "int32", "int64", "float32", "float64", "bytes"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> property_synonyms{{
    {"JMSCorrelationID", "jms.Cid"},
    {"JMSDestination", "jms.Dst"},
    {"JMSReplyTo", "jms.Rto"},
    {"JMSType", "mcd.Type"},
    {"MQIsRetained", "mqps.Ret"},
    {"MQSubUserData", "mqps.Sud"},
    {"MQTopicString", "mqps.Top"},
}};

template <class Float>
std::optional<Float> parse_as(std::string_view text) {
    Float number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

std::string_view without_plus(std::string_view number) {
    return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

template <class Integer>
std::optional<std::string> integer_form(std::string_view text) {
    const auto number = parse_integer(without_plus(text));
    if (!number || !std::in_range<Integer>(*number)) return std::nullopt;
    return fmt::to_string(*number);
}

/// Whether JSON would take this number as it is written: it refuses ".5", "5." and "05".
bool suits_json(std::string_view number) {
    if (number.starts_with('-')) number.remove_prefix(1);
    const std::string_view digits = number.substr(0, number.find_first_of("eE"));
    const std::string_view whole = digits.substr(0, digits.find('.'));
    return !whole.empty() && !digits.ends_with('.') && (whole.size() == 1 || !whole.starts_with('0'));
}

/// It keeps the digits that were given where it can, so that 1.10 stays 1.10 and a long number loses none.
template <class Float>
std::optional<std::string> float_form(std::string_view text) {
    text = without_plus(text);
    const auto number = parse_as<Float>(text);
    if (!number) return std::nullopt;
    if (std::isnan(*number)) return "NaN";
    if (std::isinf(*number)) return *number > 0 ? "Infinity" : "-Infinity";
    return suits_json(text) ? std::string{text} : fmt::to_string(*number);
}

std::optional<std::string> boolean_form(std::string_view text) {
    const std::string word = to_lower(text);
    if (word == "true" || word == "1") return "true";
    if (word == "false" || word == "0") return "false";
    return std::nullopt;
}

std::optional<std::string> form_of(PropertyType type, std::string_view text) {
    switch (type) {
        case PropertyType::text: return std::string{text};
        case PropertyType::null: return text.empty() ? std::optional{std::string{}} : std::nullopt;
        case PropertyType::boolean: return boolean_form(text);
        case PropertyType::int8: return integer_form<std::int8_t>(text);
        case PropertyType::int16: return integer_form<std::int16_t>(text);
        case PropertyType::int32: return integer_form<std::int32_t>(text);
        case PropertyType::int64: return integer_form<std::int64_t>(text);
        case PropertyType::float32: return float_form<float>(text);
        case PropertyType::float64: return float_form<double>(text);
        case PropertyType::bytes: return from_hex(text) ? std::optional{to_lower(text)} : std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

std::string_view to_string(PropertyType type) {
    const auto index = static_cast<std::size_t>(type);
    return property_type_names[index < property_type_names.size() ? index : 0];
}

std::optional<PropertyType> parse_property_type(std::string_view word) {
    const auto* found = std::ranges::find(property_type_names, to_lower(word));
    if (found == property_type_names.end()) return std::nullopt;
    return static_cast<PropertyType>(found - property_type_names.begin());
}

std::string property_type_words() {
    return fmt::format("{}", fmt::join(property_type_names, ", "));
}

bool set_type(Property& property, PropertyType type) {
    auto value = form_of(type, property.value);
    if (!value) return false;
    property.value = std::move(*value);
    property.type = type;
    return true;
}

bool is_well_formed(const Property& property) {
    return property.type == PropertyType::text || form_of(property.type, property.value) == property.value;
}

PropertyType type_of_number(std::string_view digits) {
    const auto number = parse_integer(digits);
    if (!number) return PropertyType::float64;
    return std::in_range<std::int32_t>(*number) ? PropertyType::int32 : PropertyType::int64;
}

std::optional<double> parse_float(std::string_view text) {
    return parse_as<double>(without_plus(text));
}

std::string_view property_path(std::string_view name) {
    constexpr std::string_view usr = "usr.";
    if (name.starts_with(usr) && name.find('.', usr.size()) == std::string_view::npos)
        return name.substr(usr.size());
    if (name.starts_with("JMS") || name.starts_with("MQ"))
        for (const auto& [synonym, path] : property_synonyms)
            if (name == synonym) return path;
    return name;
}

const Property* find_property(std::span<const Property> properties, std::string_view path) {
    for (const Property& property : properties)
        if (property_path(property.name) == path) return &property;
    return nullptr;
}

void set_property(std::vector<Property>& properties, Property property) {
    std::erase_if(properties, [&](const Property& earlier) { return earlier.name == property.name; });
    properties.push_back(std::move(property));
}

}  // namespace qm
