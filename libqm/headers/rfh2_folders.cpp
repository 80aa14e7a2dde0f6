#include "libqm/headers/rfh2_folders.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>

#include "libqm/base/property.h"
#include "libqm/base/text.h"

namespace qm::ibm {
namespace {

constexpr std::size_t longest_property_path = 1024;
constexpr std::string_view xml_blanks = " \t\r\n";

struct DataType {
    std::string_view word;
    PropertyType type;
};
constexpr std::array<DataType, 9> data_types{{{"boolean", PropertyType::boolean},
                                              {"bin.hex", PropertyType::bytes},
                                              {"i1", PropertyType::int8},
                                              {"i2", PropertyType::int16},
                                              {"i4", PropertyType::int32},
                                              {"i8", PropertyType::int64},
                                              {"int", PropertyType::int64},
                                              {"r4", PropertyType::float32},
                                              {"r8", PropertyType::float64}}};

/// The attributes with which IBM MQ writes properties.
constexpr std::array<std::string_view, 7> property_attributes{"dt",   "xsi:nil", "xmlns:xsi", "content",
                                                              "copy", "context", "support"};

constexpr std::array<std::pair<std::string_view, char>, 6> xml_entities{
    {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&#13;", '\r'}}};

/// Appends the character for the entity at the front of `text`, and returns its length; 0 if there is none.
std::size_t append_entity(std::string& plain, std::string_view text) {
    for (const auto& [entity, character] : xml_entities) {
        if (!text.starts_with(entity)) continue;
        plain += character;
        return entity.size();
    }
    if (!text.starts_with("&#")) return 0;
    const bool hex = text.starts_with("&#x");
    std::uint32_t code = 0;
    const auto [end, error] = std::from_chars(text.begin() + (hex ? 3 : 2), text.end(), code, hex ? 16 : 10);
    const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    if (error != std::errc{} || end == text.end() || *end != ';' || !is_character) return 0;
    utf8::append(code, std::back_inserter(plain));
    return static_cast<std::size_t>(end - text.begin()) + 1;
}

std::string xml_unescaped(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::size_t length = text.front() == '&' ? append_entity(plain, text) : 0;
        if (length == 0) plain += text.front();
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return plain;
}

std::string xml_escaped(std::string_view text) {
    std::string escaped;
    for (const char character : text) {
        const auto* entity =
            std::ranges::find(xml_entities, character, [](const auto& pair) { return pair.second; });
        escaped += entity != xml_entities.end() ? entity->first : std::string_view{&character, 1};
    }
    return escaped;
}

std::string_view without_xml_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(xml_blanks), text.size()));
    return text.substr(0, text.find_last_not_of(xml_blanks) + 1);
}

/// The type that an element's attributes give it. Any that no property has clears `is_plain`.
PropertyType type_in(std::string_view attributes, bool& is_plain) {
    PropertyType type = PropertyType::text;
    bool is_null = false;
    for (std::size_t open = 0; (open = attributes.find_first_of("'\"")) != std::string_view::npos;) {
        const std::size_t close = attributes.find(attributes[open], open + 1);
        if (close == std::string_view::npos) break;
        const std::string_view name = without_xml_blanks(attributes.substr(0, attributes.find('=')));
        const std::string value = to_lower(attributes.substr(open + 1, close - open - 1));
        if (name == "xsi:nil" && (value == "true" || value == "1")) is_null = true;
        const auto* known = std::ranges::find(data_types, value, &DataType::word);
        if (name == "dt" && known != data_types.end()) type = known->type;
        if (std::ranges::count(property_attributes, name) == 0) is_plain = false;
        attributes.remove_prefix(close + 1);
    }
    return is_null ? PropertyType::null : type;
}

Property property_at(std::span<const std::string_view> path, PropertyType type, std::string_view text) {
    if (path.size() == 2 && path.front() == "usr") path = path.subspan(1);
    const bool is_text = type == PropertyType::text;
    Property property{fmt::format("{}", fmt::join(path, ".")),
                      xml_unescaped(is_text ? text : without_xml_blanks(text))};
    if (!is_text && !set_type(property, type)) property.value = xml_unescaped(text);
    return property;
}

bool is_element_name(std::string_view name) {
    const auto starts = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_' || c >= 0x80; };
    const auto goes_on = [&](unsigned char c) {
        return starts(c) || std::isdigit(c) != 0 || c == '.' || c == '-';
    };
    return !name.empty() && starts(name.front()) && std::ranges::all_of(name, goes_on);
}

/// A property, and where it goes.
struct Element {
    /// The folder, and the groups within it.
    std::vector<std::string_view> parents;
    std::string_view name;
    const Property* property;

    /// JMS's own folders come first, in the order that its clients expect.
    [[nodiscard]] std::ptrdiff_t rank() const {
        constexpr std::array<std::string_view, 3> first_folders{"mcd", "jms", "usr"};
        return std::ranges::find(first_folders, parents.front()) - first_folders.begin();
    }
};

std::optional<Element> element_for(const Property& property) {
    const auto is_allowed = [](unsigned char c) { return c >= ' ' || c == '\t' || c == '\n' || c == '\r'; };
    const std::string_view path = property_path(property.name);
    if (path.size() + std::string_view{"usr.."}.size() > longest_property_path || !is_element_name(path) ||
        !std::ranges::all_of(property.value, is_allowed))
        return std::nullopt;
    Element element{{}, path, &property};
    for (std::size_t dot = 0; (dot = element.name.find('.')) != std::string_view::npos;) {
        element.parents.push_back(element.name.substr(0, dot));
        element.name.remove_prefix(dot + 1);
    }
    // A name such as v.1 cannot be divided, as no element's name starts with a digit.
    if (element.parents.empty() || !is_element_name(element.name) ||
        !std::ranges::all_of(element.parents, is_element_name))
        element = {{"usr"}, path, &property};
    return element;
}

std::string xml_of(const Element& element) {
    const Property& property = *element.property;
    const PropertyType type = is_well_formed(property) ? property.type : PropertyType::text;
    if (type == PropertyType::null) return fmt::format("<{0} xsi:nil='true'></{0}>", element.name);
    if (type == PropertyType::text)
        return fmt::format(FMT_COMPILE("<{0}>{1}</{0}>"), element.name, xml_escaped(property.value));
    std::string value = type == PropertyType::bytes ? to_upper(property.value) : property.value;
    if (type == PropertyType::boolean) value = std::string(1, value == "true" ? '1' : '0');
    return fmt::format("<{0} dt='{1}'>{2}</{0}>", element.name,
                       std::ranges::find(data_types, type, &DataType::type)->word, value);
}

}  // namespace

bool read_folder(std::string_view xml, std::vector<Property>& properties, bool& is_plain) {
    std::vector<std::string_view> path;
    std::size_t path_size = 0;
    // The type of the last element that was opened, until any is closed.
    std::optional<PropertyType> innermost;
    for (std::size_t open = 0; (open = xml.find('<')) != std::string_view::npos;) {
        const std::size_t close = xml.find('>', open);
        if (close == std::string_view::npos) return false;
        const std::string_view tag = xml.substr(open + 1, close - open - 1);
        std::string_view text = xml.substr(0, open);
        xml.remove_prefix(close + 1);
        if (!tag.starts_with('/')) {
            path.push_back(tag.substr(0, tag.find_first_of(" \t\r\n/")));
            path_size += path.back().size() + 1;
            if (path_size > longest_property_path) return false;
            innermost = type_in(tag.substr(path.back().size()), is_plain);
            text = {};
            if (!tag.ends_with('/')) continue;
        }
        if (path.empty()) return false;
        if (innermost && path.size() > 1) {
            if (properties.size() == max_properties) return false;
            properties.push_back(property_at(path, *innermost, text));
        }
        path_size -= path.back().size() + 1;
        path.pop_back();
        innermost.reset();
    }
    return path.empty();
}

std::vector<std::string> write_folders(std::span<const Property> properties) {
    std::vector<Element> elements;
    for (const Property& property : properties)
        if (auto element = element_for(property)) elements.push_back(std::move(*element));
    const auto precedes = [](const Element& a, const Element& b) {
        return a.rank() != b.rank() ? a.rank() < b.rank() : a.parents < b.parents;
    };
    if (!std::ranges::is_sorted(elements, precedes)) std::ranges::stable_sort(elements, precedes);

    std::vector<std::string> folders;
    std::vector<std::string_view> open;
    const auto close_to = [&](std::size_t depth) {
        for (; open.size() > depth; open.pop_back()) folders.back().append("</").append(open.back()) += '>';
    };
    for (const Element& element : elements) {
        close_to(static_cast<std::size_t>(std::ranges::mismatch(open, element.parents).in1 - open.begin()));
        if (open.empty()) folders.emplace_back();
        while (open.size() < element.parents.size())
            folders.back().append("<").append(open.emplace_back(element.parents[open.size()])) += '>';
        folders.back() += xml_of(element);
    }
    close_to(0);
    return folders;
}

}  // namespace qm::ibm
