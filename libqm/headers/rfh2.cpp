#include "libqm/headers/rfh2.h"

#include <fmt/format.h>

#include <set>

#include "libqm/base/error.h"
#include "libqm/base/property.h"
#include "libqm/headers/rfh2_folders.h"
#include "libqm/headers/structure.h"

namespace qm::ibm {
namespace {

namespace rfh {
constexpr std::size_t fixed_size = 36;
constexpr Field length{8}, encoding{12}, ccsid{16}, format{20, 8}, folder_ccsid{32};
}  // namespace rfh

constexpr auto rfh_error = static_cast<Reason>(2334);
constexpr std::size_t max_chained_headers = 16;
constexpr std::size_t longest_rfh2 = 4 << 20;

std::size_t padded_size(std::string_view folder) {
    return (folder.size() + 3) / 4 * 4;
}

}  // namespace

std::size_t rfh2_size(std::string_view data) {
    const auto fixed = Structure::recognise(data, "RFH", 2, rfh::fixed_size);
    const std::size_t size = fixed ? static_cast<std::uint32_t>(fixed->number(rfh::length)) : 0;
    return size >= rfh::fixed_size && size <= std::min(longest_rfh2, data.size()) ? size : 0;
}

Content rfh2_content(std::string_view data) {
    const Structure fixed = Structure::recognise(data, "RFH", 2, rfh::fixed_size).value();
    return {fixed.text(rfh::format), {fixed.number(rfh::ccsid), fixed.number(rfh::encoding)}};
}

void set_rfh2_charset(std::string& data, std::size_t offset, Charset charset) {
    Structure fixed =
        Structure::recognise(std::string_view{data}.substr(offset), "RFH", 2, rfh::fixed_size).value();
    fixed.set_number(rfh::ccsid, charset.ccsid);
    fixed.set_number(rfh::encoding, charset.encoding);
    data.replace(offset, rfh::fixed_size, fixed.bytes());
}

std::optional<Rfh2> read_rfh2(std::string_view data) {
    const std::size_t size = rfh2_size(data);
    if (size == 0) return std::nullopt;
    const auto header = Structure::recognise(data, "RFH", 2, size);
    if (!header) return std::nullopt;

    Rfh2 result{.content = rfh2_content(data), .size = size};
    const Charset folder_charset{header->number(rfh::folder_ccsid),
                                 data[structure_version.offset] == 0 ? 273 : 546};
    for (std::size_t at = rfh::fixed_size; at + 4 <= size;) {
        const auto length = static_cast<std::uint32_t>(header->number({at}));
        at += 4;
        if (length > size - at) return std::nullopt;
        std::string folder{data.substr(at, length)};
        at += length;
        if (folder_charset.ccsid != utf8_ccsid) folder = Transcoder{folder_charset, {}}(folder);
        if (!read_folder(folder, result.properties, result.is_plain)) return std::nullopt;
    }
    return result;
}

bool lift_properties(Descriptor& descriptor, std::string_view& body) {
    bool keeps_all = true;
    std::set<std::string> names;
    for (const Property& property : descriptor.properties) names.insert(property.name);
    for (std::size_t headers = 0; descriptor.format == rfh2_format; ++headers) {
        if (headers == max_chained_headers)
            throw Error(rfh_error,
                        fmt::format("the message has over {} MQRFH2 headers", max_chained_headers));
        auto header = read_rfh2(body);
        if (!header)
            throw Error(rfh_error,
                        fmt::format("the MQRFH2 header is malformed, or has over 4 MB or {} properties",
                                    max_properties));
        if (header->content.charset.ccsid <= 0) header->content.charset.ccsid = descriptor.ccsid;
        header->content.describe(descriptor);
        std::set<std::string> own_names;
        for (Property& property : header->properties) {
            keeps_all = own_names.insert(property.name).second && header->is_plain && keeps_all;
            if (names.insert(property.name).second) descriptor.properties.push_back(std::move(property));
        }
        body.remove_prefix(header->size);
    }
    return keeps_all;
}

Descriptor with_header_properties(Descriptor descriptor, std::string_view body) {
    try {
        lift_properties(descriptor, body);
    } catch (const Error&) {
        // What cannot be read as a header is only part of the body.
    }
    return descriptor;
}

std::string write_rfh2(std::span<const Property> properties, const Content& content) {
    const std::vector<std::string> folders = write_folders(properties);
    std::size_t size = rfh::fixed_size;
    for (const std::string& folder : folders) size += 4 + padded_size(folder);
    Structure header{"RFH", 2, size};
    header.set_number(rfh::length, static_cast<std::int32_t>(header.bytes().size()));
    header.set_number(rfh::encoding, content.charset.encoding);
    header.set_number(rfh::ccsid, content.charset.ccsid);
    header.set_text(rfh::format, content.format);
    header.set_number(rfh::folder_ccsid, utf8_ccsid);
    std::size_t at = rfh::fixed_size;
    for (const std::string& folder : folders) {
        header.set_number({at}, static_cast<std::int32_t>(padded_size(folder)));
        header.set_text({at + 4, padded_size(folder)}, folder);
        at += 4 + padded_size(folder);
    }
    return header.bytes();
}

}  // namespace qm::ibm
