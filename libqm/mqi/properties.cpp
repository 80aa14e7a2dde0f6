#include "libqm/mqi/properties.h"

#include <algorithm>
#include <cctype>

#include "libqm/base/property.h"
#include "libqm/base/text.h"
#include "libqm/headers/rfh2.h"
#include "libqm/headers/structure.h"
#include "libqm/mqi/property_values.h"

namespace qm::mqi {
namespace {

constexpr Layout<MQSMPO> smpo_layout{"MQSMPO", {MQSMPO_DEFAULT}, MQRC_SMPO_ERROR};
constexpr Layout<MQIMPO> impo_layout{"MQIMPO", {MQIMPO_DEFAULT}, MQRC_IMPO_ERROR};
constexpr Layout<MQDMPO> dmpo_layout{"MQDMPO", {MQDMPO_DEFAULT}, MQRC_DMPO_ERROR};
constexpr Layout<MQPD> pd_layout{"MQPD", {MQPD_DEFAULT}, MQRC_PD_ERROR};
constexpr Layout<MQBMHO> bmho_layout{"MQBMHO", {MQBMHO_DEFAULT}, MQRC_BMHO_ERROR};
constexpr Layout<MQMHBO> mhbo_layout{"MQMHBO", {MQMHBO_DEFAULT}, MQRC_MHBO_ERROR};

std::string property_name(void* name) {
    std::string text = text_of(required(static_cast<const MQCHARV*>(name), MQRC_PROPERTY_NAME_ERROR), name,
                               MQRC_PROPERTY_NAME_LENGTH_ERR);
    if (text.empty() || text.size() > MQ_MAX_PROPERTY_NAME_LENGTH)
        refuse(MQRC_PROPERTY_NAME_LENGTH_ERR,
               fmt::format("a name has 1 to {} bytes", MQ_MAX_PROPERTY_NAME_LENGTH));
    return text;
}

/// Each part between dots must be able to name an XML element.
void check_property_name(const std::string& name, bool is_strict) {
    const auto is_sound = [&](const std::string& part) {
        const auto suits = [](unsigned char c) {
            return c >= 0x80 || std::isalnum(c) != 0 || c == '_' || c == '-' || c == '$';
        };
        return !part.empty() && part.find('%') == std::string::npos &&
               (!is_strict ||
                (std::ranges::all_of(part, suits) && std::isdigit(static_cast<unsigned char>(part[0])) == 0));
    };
    if (!is_utf8(name) || name.ends_with('.') || !std::ranges::all_of(split(name, '.'), is_sound))
        refuse(MQRC_PROPERTY_NAME_ERROR, fmt::format("'{}' cannot name a property", name));
}

/// A final % stands for any tail.
bool is_named(const Property& property, std::string_view pattern) {
    const std::string_view path = property_path(property.name);
    if (!pattern.ends_with('%')) return path == property_path(pattern);
    pattern.remove_suffix(1);
    if (property.name.starts_with(pattern) || path.starts_with(pattern)) return true;
    return path.find('.') == std::string_view::npos && ("usr." + std::string{path}).starts_with(pattern);
}

std::optional<std::size_t> find_entry(const MessageHandle& handle, std::string_view pattern,
                                      std::size_t from = 0) {
    for (std::size_t index = from; index < handle.entries.size(); ++index)
        if (is_named(handle.entries[index].property, pattern)) return index;
    return std::nullopt;
}

/// A field of a handle's MQMD, as the property Root.MQMD.NAME.
struct DescriptorField {
    std::span<char> bytes;
    PropertyType type;
};

std::optional<DescriptorField> descriptor_field(MessageHandle& handle, std::string_view name) {
    constexpr std::string_view root = "Root.MQMD.";
    if (!name.starts_with(root)) return std::nullopt;
    using ibm::md::Kind;
    const auto* member =
        std::ranges::find(ibm::md::members, name.substr(root.size()), &ibm::md::Member::name);
    if (member == ibm::md::members.end())
        refuse(MQRC_PROPERTY_NAME_ERROR, fmt::format("there is no field {}", name));
    return {{{reinterpret_cast<char*>(&handle.descriptor) + member->field.offset, member->field.size},
             member->kind == Kind::number  ? PropertyType::int32
             : member->kind == Kind::bytes ? PropertyType::bytes
                                           : PropertyType::text}};
}

bool is_other_ccsid(MQLONG ccsid) {
    return ccsid > 0 && ccsid != utf8_ccsid;
}

void require_native_numbers(PropertyType type, MQLONG encoding) {
    if ((is_integer(type) || is_float(type)) && encoding != MQENC_NATIVE)
        not_supported("properties in another host's encoding");
}

void describe_content(MQMD& descriptor, const ibm::Content& content) {
    set_text(descriptor.Format, content.format);
    descriptor.Encoding = content.charset.encoding;
    if (content.charset.ccsid > 0) descriptor.CodedCharSetId = content.charset.ccsid;
}

}  // namespace

Warning set_property(MessageHandle& handle, void* options, void* name, void* description, MQLONG type,
                     MQLONG length, const void* value) {
    const Passed chosen{options, smpo_layout};
    check_options(chosen.Options, 2 * MQSMPO_SET_PROP_BEFORE_CURSOR - 1);
    if ((chosen.Options & ~MQSMPO_SET_PROP_UNDER_CURSOR) != 0)
        not_supported("several properties of one name");
    const std::string spelled = property_name(name);
    check_property_name(spelled, handle.checks_names);
    const PropertyType kind = property_type_of(type);
    require_native_numbers(kind, chosen.ValueEncoding);
    std::string bytes{kind == PropertyType::text && length == MQVL_NULL_TERMINATED
                          ? std::string_view{&required(static_cast<const char*>(value), MQRC_BUFFER_ERROR)}
                          : buffer_of(value, length)};
    if (kind == PropertyType::text && is_other_ccsid(chosen.ValueCCSID))
        bytes = Transcoder{{chosen.ValueCCSID, chosen.ValueEncoding}, {}}(bytes);
    MessageHandle::Entry entry{property_from(
        spelled.starts_with("usr.") ? std::string{property_path(spelled)} : spelled, kind, bytes)};
    if (description != nullptr) entry.description = *Passed{description, pd_layout};
    if (const auto field = descriptor_field(handle, spelled)) {
        if (kind != field->type || bytes.size() > field->bytes.size()) refuse(MQRC_PROPERTY_TYPE_ERROR);
        bytes.resize(field->bytes.size(), kind == PropertyType::text ? ' ' : '\0');
        std::ranges::copy(bytes, field->bytes.begin());
    } else if (chosen.Options == MQSMPO_SET_PROP_UNDER_CURSOR && !handle.cursor) {
        refuse(MQRC_PROPERTY_NOT_AVAILABLE, "no property is under the cursor");
    } else {
        handle.set(std::move(entry));
    }
    return MQRC_NONE;
}

Warning inquire_property(MessageHandle& handle, void* options, void* name, void* description, MQLONG& type,
                         std::span<char> value, MQLONG& length) {
    Passed chosen{options, impo_layout};
    const auto has = [&](MQLONG option) { return (chosen.Options & option) != 0; };
    constexpr MQLONG searches = MQIMPO_INQ_NEXT | MQIMPO_INQ_PROP_UNDER_CURSOR;
    check_options(chosen.Options, searches | MQIMPO_CONVERT_TYPE | MQIMPO_CONVERT_VALUE | MQIMPO_QUERY_LENGTH,
                  {searches});
    const std::string pattern = property_name(name);
    if (!has(MQIMPO_INQ_PROP_UNDER_CURSOR) && std::exchange(handle.pattern, pattern) != pattern)
        handle.next = 0;
    const auto field = descriptor_field(handle, pattern);
    const auto index = has(MQIMPO_INQ_PROP_UNDER_CURSOR)
                           ? handle.cursor
                           : find_entry(handle, pattern, has(MQIMPO_INQ_NEXT) ? handle.next : 0);
    if (!field && !index)
        refuse(MQRC_PROPERTY_NOT_AVAILABLE, fmt::format("the handle has no property {}", pattern));
    MessageHandle::Entry entry = field
                                     ? MessageHandle::Entry{property_from(
                                           pattern, field->type, {field->bytes.data(), field->bytes.size()})}
                                     : handle.entries[*index];
    // A call that finds too little room leaves the cursor here, so that it can be repeated in either way.
    handle.cursor = index;
    handle.next = index.value_or(0);
    Property& property = entry.property;
    if (has(MQIMPO_CONVERT_TYPE) && type != MQTYPE_AS_SET)
        property = converted(property, property_type_of(type));
    std::string bytes = bytes_of(property);
    chosen.ReturnedEncoding = MQENC_NATIVE;
    chosen.ReturnedCCSID = utf8_ccsid;
    if (has(MQIMPO_CONVERT_VALUE)) require_native_numbers(property.type, chosen.RequestedEncoding);
    if (has(MQIMPO_CONVERT_VALUE) && property.type == PropertyType::text &&
        is_other_ccsid(chosen.RequestedCCSID)) {
        bytes = Transcoder{{}, {chosen.RequestedCCSID, chosen.RequestedEncoding}}(bytes);
        chosen.ReturnedCCSID = chosen.RequestedCCSID;
    }
    type = mqi_type_of(property.type);
    length = static_cast<MQLONG>(bytes.size());
    if (description != nullptr) *Passed{description, pd_layout} = entry.description;
    if (!set_text(chosen.ReturnedName, options, property.name)) refuse(MQRC_PROPERTY_NAME_TOO_BIG);
    if (!has(MQIMPO_QUERY_LENGTH)) {
        std::copy_n(bytes.begin(), std::min(bytes.size(), value.size()), value.begin());
        if (bytes.size() > value.size()) refuse(MQRC_PROPERTY_VALUE_TOO_BIG);
    }
    if (index) ++handle.next;
    return MQRC_NONE;
}

Warning delete_property(MessageHandle& handle, void* options, void* name) {
    const Passed chosen{options, dmpo_layout};
    check_options(chosen.Options, MQDMPO_DEL_PROP_UNDER_CURSOR);
    const std::string spelled = property_name(name);
    check_property_name(spelled, false);
    const auto index =
        chosen.Options == MQDMPO_DEL_PROP_UNDER_CURSOR ? handle.cursor : find_entry(handle, spelled);
    if (!index) return MQRC_PROPERTY_NOT_AVAILABLE;
    handle.erase(*index);
    return MQRC_NONE;
}

Warning buffer_to_handle(MessageHandle& handle, void* options, void* descriptor, std::span<char> buffer,
                         MQLONG& length) {
    const Passed chosen{options, bmho_layout};
    check_options(chosen.Options, MQBMHO_DELETE_PROPERTIES);
    Passed message{descriptor, md_layout};
    Descriptor lifted{
        .format = text_of(message.Format), .ccsid = message.CodedCharSetId, .encoding = message.Encoding};
    std::string_view body{buffer.data(), buffer.size()};
    ibm::lift_properties(lifted, body);
    for (Property& property : lifted.properties) handle.set({std::move(property)});
    length = static_cast<MQLONG>(buffer.size());
    if (chosen.Options == MQBMHO_DELETE_PROPERTIES && body.size() < buffer.size()) {
        std::memmove(buffer.data(), body.data(), body.size());
        length = static_cast<MQLONG>(body.size());
        describe_content(message, {lifted.format, {lifted.ccsid, lifted.encoding}});
    }
    handle.descriptor = *message;
    return MQRC_NONE;
}

Warning handle_to_buffer(MessageHandle& handle, void* options, void* name, void* descriptor,
                         std::span<char> buffer, MQLONG& length) {
    const Passed chosen{options, mhbo_layout};
    check_options(chosen.Options, MQMHBO_PROPERTIES_IN_MQRFH2 | MQMHBO_DELETE_PROPERTIES);
    if ((chosen.Options & MQMHBO_PROPERTIES_IN_MQRFH2) == 0)
        refuse(MQRC_OPTIONS_ERROR, "the only form is an MQRFH2");
    Passed message{descriptor, md_layout};
    const std::string pattern = property_name(name);
    std::vector<Property> properties;
    for (const MessageHandle::Entry& entry : handle.entries)
        if (is_named(entry.property, pattern)) properties.push_back(entry.property);
    length = 0;
    if (properties.empty())
        refuse(MQRC_PROPERTY_NOT_AVAILABLE, fmt::format("the handle has no property {}", pattern));
    const MQLONG ccsid = message.CodedCharSetId > 0 ? message.CodedCharSetId : utf8_ccsid;
    const std::string header =
        ibm::write_rfh2(properties, {text_of(message.Format), {ccsid, message.Encoding}});
    length = static_cast<MQLONG>(header.size());
    if (header.size() > buffer.size()) refuse(MQRC_PROPERTY_VALUE_TOO_BIG);
    std::ranges::copy(header, buffer.begin());
    describe_content(message, {std::string{ibm::rfh2_format}});
    if ((chosen.Options & MQMHBO_DELETE_PROPERTIES) != 0)
        while (const auto index = find_entry(handle, pattern)) handle.erase(*index);
    return MQRC_NONE;
}

}  // namespace qm::mqi
