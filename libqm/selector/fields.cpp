#include "libqm/selector/fields.h"

#include <algorithm>
#include <array>
#include <vector>

#include "libqm/base/property.h"
#include "libqm/base/report_options.h"
#include "libqm/base/stamp.h"
#include "libqm/base/text.h"

namespace qm::selector {
namespace {

using Padding = Field::Padding;

constexpr std::string_view mqmd_prefix = "Root.MQMD.";
constexpr std::string_view jms_mqmd_prefix = "JMS_IBM_MQMD_";
constexpr std::string_view jms_id_prefix = "ID:";
constexpr std::size_t id_digits = 2 * MessageId::size;

template <auto member>
Value number(Subject& subject) {
    return std::int64_t{subject.descriptor.*member};
}

template <auto member>
Value text(Subject& subject) {
    return Text{subject.descriptor.*member};
}

template <auto member>
Value id(Subject& subject) {
    return Bytes{subject.keep(to_hex(subject.descriptor.*member))};
}

/// Since 1970, and 0 if it is not set.
template <auto member>
Value milliseconds(Subject& subject) {
    return std::int64_t{
        std::chrono::floor<std::chrono::milliseconds>(subject.descriptor.*member).time_since_epoch().count()};
}

/// Some bits of the report options. JMS has them only where they are set.
template <std::int32_t bits>
Value report_bits(Subject& subject) {
    const std::int32_t set = subject.descriptor.report & bits;
    return set != 0 ? Value{std::int64_t{set}} : Value{};
}

Value delivery_time(Subject& subject) {
    return subject.descriptor.due != Time{} ? milliseconds<&Descriptor::due>(subject)
                                            : milliseconds<&Descriptor::put_time>(subject);
}

/// The tenths of a second that are left, or -1.
Value expiry(Subject& subject) {
    using Tenths = std::chrono::duration<std::int64_t, std::deci>;
    if (subject.descriptor.expires == Time{}) return std::int64_t{-1};
    return std::max<std::int64_t>(std::chrono::ceil<Tenths>(subject.descriptor.expires - subject.now).count(),
                                  1);
}

Value put_date(Subject& subject) {
    return subject.keep(format_stamp(subject.descriptor.put_time)).substr(0, 8);
}

Value put_time(Subject& subject) {
    const Text stamp = subject.keep(format_stamp(subject.descriptor.put_time));
    return stamp.substr(stamp.size() / 2);
}

Value accounting_token(Subject& subject) {
    std::string token = subject.descriptor.accounting_token;
    token.resize(32);
    return Bytes{subject.keep(to_hex(token))};
}

Value jms_id(Subject& subject, const MessageId& value) {
    if (value.empty()) return Null{};
    return subject.keep(std::string{jms_id_prefix} + to_hex(value));
}

/// JMS keeps text that an MQMD has no room for in a property, which then has the last word.
Value property_or(const Subject& subject, std::string_view path, const Value& otherwise) {
    const Property* property = find_property(subject.descriptor.properties, path);
    return property != nullptr ? value_of(*property) : otherwise;
}

Value topic_string(Subject& subject) {
    const Text topic = subject.descriptor.publication.topic;
    return topic.empty() ? property_or(subject, "mqps.Top", Null{}) : topic;
}

Value subscription_name(Subject& subject) {
    const Text name = subject.descriptor.publication.subscription;
    return name.empty() ? Value{Null{}} : name;
}

constexpr std::array mqmd_fields = std::to_array<Field>({
    {"Report", number<&Descriptor::report>},
    {"MsgType", number<&Descriptor::message_type>},
    {"Expiry", expiry},
    {"Feedback", number<&Descriptor::feedback>},
    {"Encoding", number<&Descriptor::encoding>},
    {"CodedCharSetId", number<&Descriptor::ccsid>},
    {"Format", text<&Descriptor::format>, Padding::blanks},
    {"Priority", number<&Descriptor::priority>},
    {"Persistence", number<&Descriptor::persistence>},
    {"MsgId", [](Subject& s) -> Value { return Bytes{s.keep(to_hex(s.id))}; }, Padding::id, true},
    {"CorrelId", id<&Descriptor::correl_id>, Padding::id},
    {"BackoutCount", number<&Descriptor::backout_count>},
    {"ReplyToQ", [](Subject& s) -> Value { return Text{s.descriptor.reply_to.queue}; }, Padding::blanks},
    {"ReplyToQMgr", [](Subject& s) -> Value { return Text{s.descriptor.reply_to.manager}; }, Padding::blanks},
    {"UserIdentifier", text<&Descriptor::user>, Padding::blanks},
    {"AccountingToken", accounting_token},
    {"ApplIdentityData", text<&Descriptor::appl_identity_data>, Padding::blanks},
    {"PutApplType", number<&Descriptor::put_appl_type>},
    {"PutApplName", text<&Descriptor::put_appl_name>, Padding::blanks},
    {"PutDate", put_date},
    {"PutTime", put_time},
    {"ApplOriginData", text<&Descriptor::appl_origin_data>, Padding::blanks},
    {"GroupId", id<&Descriptor::group_id>, Padding::id},
    {"MsgSeqNumber", number<&Descriptor::sequence_number>},
    {"Offset", number<&Descriptor::segment_offset>},
    {"MsgFlags", number<&Descriptor::message_flags>},
    {"OriginalLength", number<&Descriptor::original_length>},
});

constexpr std::array named_fields = std::to_array<Field>({
    {"JMSMessageID", [](Subject& s) { return jms_id(s, s.id); }, Padding::jms_id, true},
    {"JMSCorrelationID",
     [](Subject& s) { return property_or(s, "jms.Cid", jms_id(s, s.descriptor.correl_id)); },
     Padding::jms_id},
    {"JMSDeliveryMode",
     [](Subject& s) -> Value {
         return Text{s.descriptor.persistence == 1 ? "PERSISTENT" : "NON_PERSISTENT"};
     }},
    {"JMSPriority", number<&Descriptor::priority>},
    {"JMSTimestamp", milliseconds<&Descriptor::put_time>},
    {"JMSExpiration", milliseconds<&Descriptor::expires>},
    {"JMSDeliveryTime", delivery_time},
    {"JMSRedelivered", [](Subject& s) -> Value { return s.descriptor.backout_count > 0; }},
    {"JMSXDeliveryCount", [](Subject& s) -> Value { return std::int64_t{s.descriptor.backout_count} + 1; }},
    {"JMSXUserID", text<&Descriptor::user>, Padding::blanks},
    {"JMSXAppID", text<&Descriptor::put_appl_name>, Padding::blanks},
    {"JMSXGroupID", [](Subject& s) { return property_or(s, "jms.Gid", jms_id(s, s.descriptor.group_id)); },
     Padding::jms_id},
    {"JMSXGroupSeq", number<&Descriptor::sequence_number>},
    {"JMS_IBM_Last_Msg_In_Group", [](Subject& s) -> Value { return s.descriptor.is_last_in_group(); }},
    {"JMS_IBM_Format", text<&Descriptor::format>, Padding::blanks},
    {"JMS_IBM_MsgType", number<&Descriptor::message_type>},
    {"JMS_IBM_Feedback", number<&Descriptor::feedback>},
    {"JMS_IBM_Encoding", number<&Descriptor::encoding>},
    {"JMS_IBM_PutApplType", number<&Descriptor::put_appl_type>},
    {"JMS_IBM_PutDate", put_date},
    {"JMS_IBM_PutTime", put_time},
    {"JMS_IBM_Report_COA", report_bits<with_full_data(ReportKind::arrival)>},
    {"JMS_IBM_Report_COD", report_bits<with_full_data(ReportKind::delivery)>},
    {"JMS_IBM_Report_Expiration", report_bits<with_full_data(ReportKind::expiry)>},
    {"JMS_IBM_Report_Exception", report_bits<with_full_data(ReportKind::exception)>},
    {"MQTopicString", topic_string},
    {"MQSubName", subscription_name},
});

const Field* find_among(const auto& fields, std::string_view name) {
    const auto* found = std::ranges::find(fields, name, &Field::name);
    return found != fields.end() ? found : nullptr;
}

void fill_id(std::string& text, std::size_t start) {
    const std::string_view digits = std::string_view{text}.substr(start);
    if (digits.size() > id_digits || !from_hex(digits)) return;
    text = text.substr(0, start) + to_lower(digits) + std::string(id_digits - digits.size(), '0');
}

}  // namespace

void Field::conform(Property& literal) const {
    std::string& value = literal.value;
    const bool is_text = literal.type == PropertyType::text;
    if (padding == Padding::blanks && is_text) value.erase(value.find_last_not_of(' ') + 1);
    if (padding == Padding::id && literal.type == PropertyType::bytes) fill_id(value, 0);
    if (padding == Padding::jms_id && is_text && value.starts_with(jms_id_prefix))
        fill_id(value, jms_id_prefix.size());
}

const Field* find_field(std::string_view name) {
    for (const std::string_view prefix : {mqmd_prefix, jms_mqmd_prefix})
        if (name.starts_with(prefix)) return find_among(mqmd_fields, name.substr(prefix.size()));
    return find_among(named_fields, name);
}

bool is_field_name(std::string_view name) {
    return name.starts_with("Root.") || to_upper(name).starts_with(to_upper(mqmd_prefix)) ||
           name.starts_with(jms_mqmd_prefix);
}

std::optional<std::string> nearest_field(std::string_view name) {
    std::vector<std::string> names;
    names.reserve(mqmd_fields.size());
    for (const Field& field : mqmd_fields) names.push_back(std::string{mqmd_prefix}.append(field.name));
    return nearest(name, names);
}

}  // namespace qm::selector
