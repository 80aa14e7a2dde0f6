#include "libqm/formats/rfh2.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "libqm/formats/structure.h"
#include "libqm/queues/limits.h"

namespace qm::ibm {
namespace {

namespace rfh {
constexpr std::size_t fixed_size = 36;
constexpr Field length{8}, encoding{12}, ccsid{16}, format{20, 8}, folder_ccsid{32};
}  // namespace rfh

constexpr std::size_t longest_property_path = 1024;
constexpr std::size_t longest_rfh2 = 4 << 20;
constexpr std::array<std::pair<std::string_view, char>, 5> xml_entities{
    {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}}};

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

/// A folder is nested elements with text only in the innermost. Attributes give types, which are not kept.
bool read_folder(std::string_view xml, std::vector<Property>& properties) {
    std::vector<std::string_view> path;
    std::size_t path_size = 0;
    bool innermost = false;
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
            innermost = true;
            text = {};
            if (!tag.ends_with('/')) continue;
        }
        if (path.empty()) return false;
        if (innermost && path.size() > 1 && properties.size() == max_properties) return false;
        if (innermost && path.size() > 1)
            properties.push_back({fmt::format("{}", fmt::join(path.begin() + (path.front() == "usr" ? 1 : 0),
                                                              path.end(), ".")),
                                  xml_unescaped(text)});
        path_size -= path.back().size() + 1;
        path.pop_back();
        innermost = false;
    }
    return path.empty();
}

bool fits_in_xml(const Property& property) {
    const auto in_name = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '-';
    };
    const auto in_value = [](unsigned char c) { return c >= ' ' || c == '\t' || c == '\n'; };
    return !property.name.empty() &&
           (std::isalpha(static_cast<unsigned char>(property.name[0])) != 0 || property.name[0] == '_') &&
           std::ranges::all_of(property.name, in_name) && std::ranges::all_of(property.value, in_value);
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

}  // namespace

std::optional<Rfh2> read_rfh2(std::string_view data) {
    const auto fixed = Structure::recognise(data, "RFH", 2, rfh::fixed_size);
    if (!fixed) return std::nullopt;
    const auto size = static_cast<std::uint32_t>(fixed->number(rfh::length));
    if (size < rfh::fixed_size || size > longest_rfh2) return std::nullopt;
    const auto header = Structure::recognise(data, "RFH", 2, size);
    if (!header) return std::nullopt;

    Rfh2 result{
        .content = {header->text(rfh::format), {header->number(rfh::ccsid), header->number(rfh::encoding)}},
        .size = size};
    const Charset folder_charset{header->number(rfh::folder_ccsid),
                                 data[structure_version.offset] == 0 ? 273 : 546};
    for (std::size_t at = rfh::fixed_size; at + 4 <= size;) {
        const auto length = static_cast<std::uint32_t>(header->number({at}));
        at += 4;
        if (length > size - at) return std::nullopt;
        std::string folder{data.substr(at, length)};
        at += length;
        if (folder_charset.ccsid != utf8_ccsid) folder = Transcoder{folder_charset, {}}(folder);
        if (!read_folder(folder, result.properties)) return std::nullopt;
    }
    return result;
}

std::string write_rfh2(std::span<const Property> properties, const Content& content) {
    std::string folder = "<usr>";
    for (const Property& property : properties)
        if (fits_in_xml(property))
            folder += fmt::format(FMT_COMPILE("<{0}>{1}</{0}>"), property.name, xml_escaped(property.value));
    folder += "</usr>";
    const Field folder_field{rfh::fixed_size + 4, (folder.size() + 3) / 4 * 4};

    Structure header{"RFH", 2, folder_field.offset + folder_field.size};
    header.set_number(rfh::length, static_cast<std::int32_t>(header.bytes().size()));
    header.set_number(rfh::encoding, content.charset.encoding);
    header.set_number(rfh::ccsid, content.charset.ccsid);
    header.set_text(rfh::format, content.format);
    header.set_number(rfh::folder_ccsid, utf8_ccsid);
    header.set_number({rfh::fixed_size}, static_cast<std::int32_t>(folder_field.size));
    header.set_text(folder_field, folder);
    return header.bytes();
}

}  // namespace qm::ibm
