#include "tools/common/message_json.h"

#include <cmath>

#include "libqm/base/property.h"
#include "libqm/base/reason.h"
#include "libqm/base/report_options.h"
#include "libqm/base/text.h"
#include "tools/common/message_fields.h"

namespace qm::cli {
namespace {

struct FieldWriter {
    JsonLine& json;

    void operator()(std::string_view key, const auto& value, bool shown) const {
        if (shown) add(key, value);
    }
    void add(std::string_view key, std::integral auto value) const { json.number(key, value); }
    void add(std::string_view key, Time value) const { json.time(key, value); }
    void add(std::string_view key, const std::string& value) const { json.bytes(key, value); }
    void add(std::string_view key, const MessageId& value) const { json.text(key, to_hex(value)); }
    void add(std::string_view key, InHex<const std::string> value) const {
        json.text(key, to_hex(value.bytes));
    }
};

void add_dead_letter(JsonLine& json, std::string_view key, const DeadLetter& header) {
    json.begin_object(key);
    dead_letter_fields(header, FieldWriter{json});
    const ReasonInfo* info = find_reason(static_cast<Reason>(header.reason));
    json.text("reason_name", info != nullptr ? info->name : "").end_object();
}

void add_report_names(JsonLine& json, const Descriptor& descriptor) {
    if (const ReasonInfo* feedback =
            descriptor.feedback != 0 ? find_reason(Reason{descriptor.feedback}) : nullptr)
        json.text("feedback_name", feedback->name);
    if (descriptor.report != 0) json.text("report_options", report_option_words(descriptor.report));
}

/// Returns whether the value's form in JSON is enough to tell its type.
bool add_property(JsonLine& json, const Property& property) {
    const auto& [name, value, given_type] = property;
    const PropertyType type = is_well_formed(property) ? given_type : PropertyType::text;
    const double real = is_float(type) ? parse_float(value).value_or(0) : 0;
    if (type == PropertyType::null) {
        json.null(name);
    } else if (type == PropertyType::boolean) {
        json.boolean(name, value == "true");
    } else if (is_integer(type) || (is_float(type) && std::isfinite(real))) {
        json.digits(name, value);
        // jq would pass 2.0 on as 2.
        return type == type_of_number(value) && (is_integer(type) || real != std::trunc(real));
    } else {
        json.text(name, value);
        return type == PropertyType::text;
    }
    return true;
}

}  // namespace

void add_properties(JsonLine& json, const std::vector<Property>& properties) {
    std::vector<const Property*> unclear;
    json.begin_object("properties");
    for (const Property& property : properties)
        if (!add_property(json, property)) unclear.push_back(&property);
    json.end_object();
    if (unclear.empty()) return;
    json.begin_object("property_types");
    for (const Property* property : unclear) json.text(property->name, to_string(property->type));
    json.end_object();
}

void MessageJsonWriter::print(const Chunk& chunk, const Extra& extra) {
    const Descriptor* described = nullptr;
    chunk.for_each([&](const Message& message) {
        if (described != &message.descriptor && (described == nullptr || *described != message.descriptor))
            describe(message.descriptor);
        described = &message.descriptor;
        print_described(message, extra);
    });
}

void MessageJsonWriter::print(const Message& message, const Extra& extra) {
    describe(message.descriptor);
    print_described(message, extra);
}

void MessageJsonWriter::describe(const Descriptor& descriptor) {
    JsonLine& json = described_;
    json.clear();
    descriptor_fields(descriptor, FieldWriter{json});
    add_report_names(json, descriptor);
    add_properties(json, descriptor.properties);
    if (descriptor.dead_letter) add_dead_letter(json, "dead_letter", *descriptor.dead_letter);
    if (descriptor.transmission) {
        transmission_fields(*descriptor.transmission, FieldWriter{json.begin_object("transmission")});
        json.end_object();
    }
    if (const auto& refusal = descriptor.recovery.last_refusal)
        add_dead_letter(json, "last_refusal", *refusal);
    if (!descriptor.earlier_failures.empty()) {
        json.begin_array("earlier_failures");
        for (const auto& header : descriptor.earlier_failures) add_dead_letter(json, {}, header);
        json.end_array();
    }
}

void MessageJsonWriter::print_described(const Message& message, const Extra& extra) {
    line_.text("id", to_hex(message.id)).splice(described_.members());
    if (message.offset) line_.number("offset", *message.offset);
    if (extra) extra(line_, message);
    line_.bytes("body", message.body).print();
}

}  // namespace qm::cli
