#include "tools/amqsbcg/listing.h"

#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "libqm/formats/hex_rows.h"
#include "libqm/formats/ibm_message.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

/// Each placeholder is a member of the MQMD, in order.
constexpr std::string_view descriptor_layout =
    "****Message descriptor****\n"
    "\n"
    "  StrucId  : 'MD  '  Version : {}\n"
    "  Report   : {}  MsgType : {}\n"
    "  Expiry   : {}  Feedback : {}\n"
    "  Encoding : {}  CodedCharSetId : {}\n"
    "  Format : '{}'\n"
    "  Priority : {}  Persistence : {}\n"
    "  MsgId : X'{}'\n"
    "  CorrelId : X'{}'\n"
    "  BackoutCount : {}\n"
    "  ReplyToQ       : '{}'\n"
    "  ReplyToQMgr    : '{}'\n"
    "  ** Identity Context\n"
    "  UserIdentifier : '{}'\n"
    "  AccountingToken : \n"
    "   X'{}'\n"
    "  ApplIdentityData : '{}'\n"
    "  ** Origin Context\n"
    "  PutApplType    : '{}'\n"
    "  PutApplName    : '{}'\n"
    "  PutDate  : '{}'    PutTime  : '{}'\n"
    "  ApplOriginData : '{}'\n"
    "\n"
    "  GroupId : X'{}'\n"
    "  MsgSeqNumber   : '{}'\n"
    "  Offset         : '{}'\n"
    "  MsgFlags       : '{}'\n"
    "  OriginalLength : '{}'\n";

void print_descriptor(const ibm::Structure& descriptor) {
    std::string text;
    text.reserve(2 * descriptor_layout.size());
    std::string_view layout = descriptor_layout;
    for (const auto& member : ibm::md::members) {
        const std::size_t placeholder = layout.find('{');
        text += layout.substr(0, placeholder);
        layout.remove_prefix(placeholder + 2);
        if (member.kind == ibm::md::Kind::number) {
            text += fmt::to_string(descriptor.number(member.field));
        } else if (member.kind == ibm::md::Kind::bytes) {
            append_upper_hex(text, descriptor.bytes(member.field));
        } else {
            const std::size_t end = text.size() + member.field.size;
            text.append(plain_characters(descriptor.text(member.field))).resize(end, ' ');
        }
    }
    write(text.append(layout));
}

std::string shown_value(const Property& property) {
    std::string value = printable(property.value);
    switch (property.type) {
        case PropertyType::text: return "'" + value + "'";
        case PropertyType::null: return "NULL";
        case PropertyType::boolean: return to_upper(value);
        case PropertyType::bytes: return "X'" + to_upper(value) + "'";
        default: return value;
    }
}

void print_properties(const std::vector<Property>& properties) {
    write(" \n****Message properties****\n\n");
    if (properties.empty()) println("  None");
    for (const Property& property : properties)
        println("  {} : {}", printable(property.name), shown_value(property));
}

void print_rows(const ibm::Message& message, bool first_message) {
    // IBM's sample breaks its rows into pages for a printer.
    constexpr std::size_t page_rows = 60;
    std::size_t next_break = first_message ? 31 : 38;
    const std::string_view headers = message.headers;
    std::string bytes;
    std::string line;
    // An empty message has one blank row.
    for (std::size_t offset = 0; offset == 0 || offset < message.data_size(); offset += hex_row_bytes) {
        bytes = headers.substr(std::min(offset, headers.size()), hex_row_bytes);
        bytes += message.body.substr(offset - std::min(offset, headers.size()), hex_row_bytes - bytes.size());
        const HexRow row{static_cast<std::uint32_t>(offset), bytes};
        line.assign(row.offset()).append(":  ").append(row.groups()).append(" '");
        write(line.append(row.characters()).append("'\n"));
        if (offset / hex_row_bytes + 1 != next_break) continue;
        println(" ");
        next_break += page_rows;
    }
}

}  // namespace

void print_listing(const Message& message, std::uint64_t number, PropertyView view) {
    ibm::Message converted =
        ibm::to_ibm(message, current_time(),
                    view == PropertyView::in_rfh2 ? ibm::Properties::as_rfh2 : ibm::Properties::left_out);
    converted.descriptor.set_number(ibm::structure_version, 2);

    println(" MQGET of message number {}, CompCode:0 Reason:0", number);
    print_descriptor(converted.descriptor);
    if (view == PropertyView::listed) print_properties(message.descriptor.properties);
    println(" \n****   Message      ****\n \n length - {0} of {0} bytes\n ", converted.data_size());
    print_rows(converted, number == 1);
    println(" \n ");
}

}  // namespace qm::cli
