// A message's descriptor as environment variables, named after the members of its JSON.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "libqm/base/text.h"
#include "tools/common/message_fields.h"
#include "tools/common/shell.h"

namespace qm::cli {
namespace {

/// Linux starts no program that has a variable of 128 KiB, and one such message would stop a consumer.
constexpr std::size_t longest_variable = 32 << 10;
constexpr std::size_t max_variables = 1024;

std::string variable_name(std::string property) {
    std::ranges::replace_if(
        property, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return property;
}

struct VariableWriter {
    std::vector<std::string>& variables;
    std::string_view prefix;

    void operator()(std::string_view key, const auto& value, bool /*shown*/) const {
        add(to_upper(key), text_of(value));
    }
    void add(std::string_view name, std::string_view value) const {
        if (name.size() + value.size() <= longest_variable && variables.size() < max_variables &&
            value.find('\0') == std::string_view::npos)
            variables.push_back(fmt::format("QM_MSG_{}{}={}", prefix, name, value));
    }

    static std::string text_of(std::integral auto value) { return fmt::to_string(value); }
    static std::string text_of(Time value) { return value == Time{} ? "" : to_string(value); }
    static std::string text_of(const std::string& value) { return value; }
    static std::string text_of(const MessageId& value) { return to_hex(value); }
    static std::string text_of(InHex<const std::string> value) { return to_hex(value.bytes); }
};

}  // namespace

std::vector<std::string> message_variables(const Message& message, std::string_view queue,
                                           std::string_view manager) {
    std::vector<std::string> variables;
    const VariableWriter writer{variables, ""};
    writer.add("ID", to_hex(message.id));
    writer.add("QUEUE", queue);
    writer.add("QMGR", manager);
    descriptor_fields(message.descriptor, writer);
    if (const auto& header = message.descriptor.dead_letter)
        dead_letter_fields(*header, VariableWriter{variables, "DEAD_LETTER_"});
    // order-id and order_id would share a variable. It is for the one that is spelt so, or else for neither.
    std::map<std::string, std::size_t> uses;
    for (const auto& property : message.descriptor.properties) ++uses[variable_name(property.name)];
    for (const auto& property : message.descriptor.properties)
        if (const std::string name = variable_name(property.name); name == property.name || uses[name] == 1)
            VariableWriter{variables, "PROPERTY_"}.add(name, property.value);
    return variables;
}

}  // namespace qm::cli
