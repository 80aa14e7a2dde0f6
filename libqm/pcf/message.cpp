#include "libqm/pcf/message.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "libqm/headers/charset.h"
#include "mqi_numbers.h"

namespace qm::pcf {
namespace {

constexpr std::size_t number_size = sizeof(std::int32_t);

constexpr StructureReasons structure_reasons[] = {
    {Parameter::Type::integer, MQRCCF_CFIN_LENGTH_ERROR, MQRCCF_CFIN_PARM_ID_ERROR,
     MQRCCF_CFIN_DUPLICATE_PARM},
    {Parameter::Type::string, MQRCCF_CFST_LENGTH_ERROR, MQRCCF_CFST_PARM_ID_ERROR, MQRCCF_CFST_DUPLICATE_PARM,
     MQRCCF_CFST_STRING_LENGTH_ERR},
    {Parameter::Type::integer_list, MQRCCF_CFIL_LENGTH_ERROR, MQRCCF_CFIL_PARM_ID_ERROR,
     MQRCCF_CFIL_DUPLICATE_VALUE, MQRCCF_CFIL_COUNT_ERROR},
    {Parameter::Type::string_list, MQRCCF_CFSL_LENGTH_ERROR, MQRCCF_CFSL_PARM_ID_ERROR,
     MQRCCF_CFSL_DUPLICATE_PARM, MQRCCF_CFSL_STRING_LENGTH_ERR},
    {Parameter::Type::bytes, MQRCCF_CFBS_LENGTH_ERROR, MQRCCF_CFBS_PARM_ID_ERROR, MQRCCF_CFBS_DUPLICATE_PARM,
     MQRCCF_CFBS_STRING_LENGTH_ERR},
    {Parameter::Type::integer_filter, MQRCCF_CFIF_LENGTH_ERROR, MQRCCF_CFIF_PARM_ID_ERROR,
     MQRCCF_TOO_MANY_FILTERS, 0, MQRCCF_CFIF_OPERATOR_ERROR},
    {Parameter::Type::string_filter, MQRCCF_CFSF_LENGTH_ERROR, MQRCCF_CFSF_PARM_ID_ERROR,
     MQRCCF_TOO_MANY_FILTERS, MQRCCF_CFSF_FILTER_VAL_LEN_ERR, MQRCCF_CFSF_OPERATOR_ERROR},
    {Parameter::Type::bytes_filter, MQRCCF_CFBF_LENGTH_ERROR, MQRCCF_CFBF_PARM_ID_ERROR,
     MQRCCF_TOO_MANY_FILTERS, MQRCCF_CFBF_FILTER_VAL_LEN_ERR, MQRCCF_CFBF_OPERATOR_ERROR},
};

bool has_charset(Parameter::Type type) {
    using enum Parameter::Type;
    return type == string || type == string_list || type == string_filter;
}

/// Takes a message, or one structure of it, from the front.
class Cursor {
public:
    /// `too_short` is the reason for reading past the end.
    Cursor(std::string_view bytes, bool swapped, std::int32_t too_short)
        : rest_(bytes), swapped_(swapped), too_short_(too_short) {}

    [[nodiscard]] std::size_t left() const { return rest_.size(); }

    std::string_view bytes(std::size_t count) {
        if (count > left()) throw Rejection{too_short_, "a PCF structure is too short for what it holds"};
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    std::int32_t number() {
        std::uint32_t value = 0;
        std::memcpy(&value, bytes(number_size).data(), number_size);
        return static_cast<std::int32_t>(swapped_ ? __builtin_bswap32(value) : value);
    }

    std::size_t size(std::int32_t most, std::int32_t reason) {
        const std::int32_t value = number();
        if (value < 0 || value > most)
            throw Rejection{
                reason,
                fmt::format("a length or a count in a PCF structure is {}, and not 0 to {}", value, most)};
        return static_cast<std::size_t>(value);
    }

    Cursor part(std::size_t count, std::int32_t too_short) { return {bytes(count), swapped_, too_short}; }

private:
    std::string_view rest_;
    bool swapped_;
    std::int32_t too_short_;
};

void convert_to_utf8(Parameter& parameter, std::int32_t ccsid) {
    if (ccsid == MQCCSI_DEFAULT || ccsid == utf8_ccsid) return;
    try {
        const Transcoder convert{{ccsid}, {}};
        for (std::string& text : parameter.strings) text = convert(text);
    } catch (const Error& error) {
        throw Rejection{MQRCCF_CCSID_ERROR, error.what(), parameter.id};
    }
}

Parameter read_parameter(Cursor& message) {
    using enum Parameter::Type;
    Parameter parameter{Parameter::Type{message.number()}};
    const StructureReasons& reasons = reasons_for(parameter.type);
    const std::size_t length = message.size(INT32_MAX, reasons.bad_length);
    const auto bad_length = [&] {
        return Rejection{reasons.bad_length,
                         fmt::format("a PCF structure's StrucLength of {} does not fit it", length),
                         parameter.id};
    };
    if (length % number_size != 0 || length < 2 * number_size || length - 2 * number_size > message.left())
        throw bad_length();
    Cursor body = message.part(length - 2 * number_size, reasons.bad_length);
    parameter.id = body.number();
    if (reasons.bad_test != 0) parameter.test = body.number();
    const std::int32_t ccsid = has_charset(parameter.type) ? body.number() : MQCCSI_DEFAULT;

    std::size_t count = 1;
    if (parameter.type == integer_list) count = body.size(max_items, MQRCCF_CFIL_COUNT_ERROR);
    if (parameter.type == string_list) count = body.size(max_items, MQRCCF_CFSL_COUNT_ERROR);
    if (parameter.type == integer || parameter.type == integer_list || parameter.type == integer_filter) {
        while (parameter.numbers.size() < count) parameter.numbers.push_back(body.number());
        if (body.left() != 0) throw bad_length();
    } else {
        const std::size_t each = body.size(INT32_MAX, reasons.bad_size);
        while (parameter.strings.size() < count) parameter.strings.emplace_back(body.bytes(each));
        convert_to_utf8(parameter, ccsid);
    }
    return parameter;
}

void append_number(std::string& bytes, auto value) {
    const auto number = static_cast<std::int32_t>(value);
    bytes.append(reinterpret_cast<const char*>(&number), number_size);
}

void append_parameter(std::string& message, const Parameter& parameter) {
    using enum Parameter::Type;
    std::string body;
    append_number(body, parameter.id);
    if (reasons_for(parameter.type).bad_test != 0) append_number(body, parameter.test);
    if (has_charset(parameter.type)) append_number(body, utf8_ccsid);
    if (parameter.type == integer_list) append_number(body, parameter.numbers.size());
    if (parameter.type == string_list) append_number(body, parameter.strings.size());
    for (const std::int32_t number : parameter.numbers) append_number(body, number);
    if (parameter.type == string_list || !parameter.strings.empty()) {
        std::size_t longest = 0;
        for (const std::string& text : parameter.strings) longest = std::max(longest, text.size());
        append_number(body, longest);
        for (const std::string& text : parameter.strings)
            body.append(text).append(longest - text.size(), ' ');
        body.append(-body.size() % number_size, '\0');
    }
    append_number(message, parameter.type);
    append_number(message, 2 * number_size + body.size());
    message += body;
}

}  // namespace

const Parameter* Message::find(std::int32_t id) const {
    const auto found = std::ranges::find(parameters, id, &Parameter::id);
    return found == parameters.end() ? nullptr : &*found;
}

const StructureReasons& reasons_for(Parameter::Type type) {
    const auto* found = std::ranges::find(structure_reasons, type, &StructureReasons::type);
    if (found == std::end(structure_reasons))
        throw Rejection{
            MQRCCF_STRUCTURE_TYPE_ERROR,
            fmt::format("no PCF command takes a structure of type {}", static_cast<std::int32_t>(type))};
    return *found;
}

void decode(std::string_view bytes, Message& message) {
    if (bytes.size() < MQCFH_STRUC_LENGTH)
        throw Rejection{MQRCCF_MSG_LENGTH_ERROR, "the message is shorter than a PCF header"};
    // The header's length is known, and so shows the byte order.
    Cursor probe{bytes.substr(number_size), true, MQRCCF_MSG_LENGTH_ERROR};
    Cursor cursor{bytes, probe.number() == MQCFH_STRUC_LENGTH, MQRCCF_MSG_LENGTH_ERROR};
    const auto require = [](bool holds, std::int32_t reason, std::string_view member) {
        if (!holds) throw Rejection{reason, fmt::format("the PCF header's {} is not valid", member)};
    };

    message.type = Message::Type{cursor.number()};
    require(cursor.number() == MQCFH_STRUC_LENGTH, MQRCCF_CFH_LENGTH_ERROR, "StrucLength");
    const std::int32_t version = cursor.number();
    message.command = cursor.number();
    require(version >= 1 && version <= MQCFH_CURRENT_VERSION, MQRCCF_CFH_VERSION_ERROR, "Version");
    message.version = version;
    message.sequence = cursor.number();
    const std::int32_t control = cursor.number();
    require(control == MQCFC_LAST || control == MQCFC_NOT_LAST, MQRCCF_CFH_CONTROL_ERROR, "Control");
    message.is_last = control == MQCFC_LAST;
    message.completion = cursor.number();
    message.reason = Reason{cursor.number()};
    for (std::size_t count = cursor.size(max_items, MQRCCF_CFH_PARM_COUNT_ERROR); count > 0; --count)
        message.parameters.push_back(read_parameter(cursor));
    if (cursor.left() != 0)
        throw Rejection{MQRCCF_MSG_LENGTH_ERROR, "the message holds more than its ParameterCount says"};
}

std::string encode(const Message& message) {
    std::string bytes;
    append_number(bytes, message.type);
    for (const std::int32_t number : {MQCFH_STRUC_LENGTH, message.version, message.command, message.sequence,
                                      message.is_last ? MQCFC_LAST : MQCFC_NOT_LAST, message.completion})
        append_number(bytes, number);
    append_number(bytes, message.reason);
    append_number(bytes, message.parameters.size());
    for (const Parameter& parameter : message.parameters) append_parameter(bytes, parameter);
    return bytes;
}

}  // namespace qm::pcf
