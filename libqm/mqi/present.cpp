#include "libqm/mqi/present.h"

#include <algorithm>

#include "libqm/base/property.h"
#include "libqm/formats/ibm_message.h"
#include "libqm/headers/rfh2.h"

namespace qm::mqi {
namespace {

/// One of the MQGMO's options for properties.
MQLONG property_option(const MQGMO& options, std::string_view control) {
    if (const MQLONG chosen =
            options.Options & (MQGMO_PROPERTIES_IN_HANDLE | MQGMO_NO_PROPERTIES |
                               MQGMO_PROPERTIES_FORCE_MQRFH2 | MQGMO_PROPERTIES_COMPATIBILITY))
        return chosen;
    if (control == "FORCE") return MQGMO_PROPERTIES_FORCE_MQRFH2;
    if (options.MsgHandle != MQHM_NONE) return MQGMO_PROPERTIES_IN_HANDLE;
    if (control == "NONE") return MQGMO_NO_PROPERTIES;
    return control == "ALL" ? MQGMO_PROPERTIES_FORCE_MQRFH2 : MQGMO_PROPERTIES_COMPATIBILITY;
}

bool concerns_jms(const Property& property) {
    const std::string_view path = property_path(property.name);
    const std::string_view folder = path.substr(0, path.find('.'));
    return folder == path || folder == "usr" || folder == "jms" || folder == "mcd" || folder == "mqext";
}

/// An MQRFH2 that cannot be read, or that holds more than properties can, stays part of the body.
void lift_if_plain(Descriptor& descriptor, std::string& body) {
    if (descriptor.format != ibm::rfh2_format) return;
    Descriptor lifted = descriptor;
    std::string_view rest = body;
    try {
        if (!ibm::lift_properties(lifted, rest)) return;
    } catch (const Error&) {
        return;
    }
    descriptor = std::move(lifted);
    body.erase(0, body.size() - rest.size());
}

Warning convert(Descriptor& descriptor, std::string& body, const MQMD& wanted) {
    const Charset from{descriptor.ccsid > 0 ? descriptor.ccsid : utf8_ccsid, descriptor.encoding},
        to{wanted.CodedCharSetId > 0 ? wanted.CodedCharSetId : utf8_ccsid, wanted.Encoding};
    if (from == to) return MQRC_NONE;
    if (descriptor.format != "MQSTR")
        return descriptor.format.starts_with("MQ") ? MQRC_NOT_CONVERTED : MQRC_FORMAT_ERROR;
    Warning failure = MQRC_SOURCE_CCSID_ERROR;
    try {
        const Transcoder reader{from, {}};
        failure = MQRC_TARGET_CCSID_ERROR;
        const Transcoder writer{{}, to};
        failure = MQRC_NOT_CONVERTED;
        // In these sets the encoding gives the byte order. In the others there is nothing to do.
        constexpr std::array utf16{1200, 13488, 17584};
        if (from.ccsid != to.ccsid || std::ranges::count(utf16, to.ccsid) > 0) body = writer(reader(body));
    } catch (const Error&) {
        return failure;
    }
    descriptor.ccsid = to.ccsid;
    descriptor.encoding = to.encoding;
    return MQRC_NONE;
}

/// Converts what follows any MQRFH2 headers, and leaves their folders as they are.
Warning convert_behind_headers(Descriptor& descriptor, std::string& body, const MQMD& wanted) {
    Descriptor inner{.format = descriptor.format, .ccsid = descriptor.ccsid};
    std::size_t last = 0, end = 0;
    while (inner.format == ibm::rfh2_format) {
        const std::string_view rest = std::string_view{body}.substr(end);
        const std::size_t size = ibm::rfh2_size(rest);
        if (size == 0) break;
        ibm::Content content = ibm::rfh2_content(rest);
        if (content.charset.ccsid <= 0) content.charset.ccsid = inner.ccsid;
        content.describe(inner);
        last = std::exchange(end, end + size);
    }
    if (end == 0) return convert(descriptor, body, wanted);
    if (descriptor.encoding != wanted.Encoding) return MQRC_NOT_CONVERTED;
    std::string data = body.substr(end);
    if (const Warning warning = convert(inner, data, wanted); warning != MQRC_NONE) return warning;
    ibm::set_rfh2_charset(body, last, {inner.ccsid, inner.encoding});
    body.replace(end, std::string::npos, data);
    return MQRC_NONE;
}

/// For a program whose MQMD has no room for the fields of version 2.
void prepend_extension(Presented& message) {
    MQMD& descriptor = message.descriptor;
    if (id_of(descriptor.GroupId).empty() && descriptor.MsgFlags == MQMF_NONE) return;
    MQMDE extension{MQMDE_DEFAULT};
    extension.Encoding = std::exchange(descriptor.Encoding, MQENC_NATIVE);
    extension.CodedCharSetId = std::exchange(descriptor.CodedCharSetId, utf8_ccsid);
    set_text(extension.Format, text_of(descriptor.Format));
    set_text(descriptor.Format, MQFMT_MD_EXTENSION);
    set_id(extension.GroupId, id_of(descriptor.GroupId));
    extension.MsgSeqNumber = descriptor.MsgSeqNumber;
    extension.Offset = descriptor.Offset;
    extension.MsgFlags = descriptor.MsgFlags;
    extension.OriginalLength = descriptor.OriginalLength;
    message.data.insert(0, reinterpret_cast<const char*>(&extension), sizeof extension);
}

}  // namespace

Presented present(std::span<const storage::Batch> segments, const MQMD& wanted, const MQGMO& options,
                  std::string_view property_control, Time now) {
    Presented result;
    Descriptor descriptor = segments.front().descriptor;
    std::string& body = result.data;
    for (const storage::Batch& segment : segments) body += segment.body(segment.slots().find(0));
    if ((options.Options & MQGMO_COMPLETE_MSG) != 0)
        descriptor.message_flags =
            segments.back().descriptor.message_flags & ~(MQMF_SEGMENT | MQMF_LAST_SEGMENT);

    const MQLONG option = property_option(options, property_control);
    const bool converts = (options.Options & MQGMO_CONVERT) != 0;
    const bool in_header =
        option == MQGMO_PROPERTIES_FORCE_MQRFH2 || option == MQGMO_PROPERTIES_COMPATIBILITY;
    if (option == MQGMO_PROPERTIES_COMPATIBILITY && std::ranges::none_of(descriptor.properties, concerns_jms))
        descriptor.properties.clear();
    // A header that was put comes back as it was, unless something must change in it.
    if (!in_header || !descriptor.properties.empty() || (converts && descriptor.encoding != wanted.Encoding))
        lift_if_plain(descriptor, body);
    if (converts) result.warning = convert_behind_headers(descriptor, body, wanted);
    if (option == MQGMO_PROPERTIES_IN_HANDLE) result.properties = std::move(descriptor.properties);
    if (!in_header) descriptor.properties.clear();

    const ibm::Message message =
        ibm::to_ibm({segments.front().id(segments.front().slots().find(0)), descriptor, body}, now);
    std::memcpy(&result.descriptor, message.descriptor.bytes().data(), sizeof result.descriptor);
    result.descriptor.Version = MQMD_VERSION_2;
    body.insert(0, message.headers);
    if (wanted.Version == MQMD_VERSION_1) prepend_extension(result);
    return result;
}

}  // namespace qm::mqi
