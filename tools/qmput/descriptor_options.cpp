#include "tools/qmput/descriptor_options.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/option_values.h"
#include "libqm/base/property.h"
#include "libqm/base/report_options.h"
#include "libqm/base/text.h"

namespace qm::cli {
namespace {

using Text = const std::string&;

std::string parse_format(Text text) {
    if (text.size() > 8)
        throw Error(Exit::usage, fmt::format("--format takes up to 8 characters, not '{}'", text));
    return text == "MQNONE" ? "" : text.substr(0, text.find_last_not_of(' ') + 1);
}

Duration parse_expiry(Text text) {
    const Duration lifetime = parse_duration(text);
    if (lifetime <= Duration{0}) throw Error(Exit::usage, "--expiry must be more than 0");
    return lifetime;
}

Property parse_typed_property(Text text) {
    Property property = parse_property("--typed-property", text);
    const std::size_t colon = property.name.rfind(':');
    const auto type = parse_property_type(std::string_view{property.name}.substr(colon + 1));
    if (colon == 0 || colon == std::string::npos || !type)
        throw Error(Exit::usage, fmt::format("--typed-property takes NAME:TYPE=VALUE, not '{}'", text),
                    fmt::format("The types are {}.", property_type_words()));
    property.name.erase(colon);
    if (!set_type(property, *type))
        throw Error(Exit::usage, fmt::format("--typed-property: '{}' is not of type {}", property.value,
                                             to_string(*type)));
    return property;
}

}  // namespace

void DescriptorOptions::add_to(Command& command) {
    const auto add = [&](const char* names, const char* placeholder, const char* help,
                         std::function<void(Text)> take) -> Option& {
        return command.option(names, placeholder, std::move(take), help);
    };
    command.group("Descriptor (with --json, for what a line leaves out)");
    add("--priority", "0-9", "Default: the queue's DEFPRTY", [this](Text text) {
        descriptor_.priority = static_cast<std::int32_t>(parse_number("--priority", text, 0, 9));
    });
    add("--expiry", "TIME", "Discard each message this long after it is put, such as 30s or 2h",
        [this](Text text) { lifetime_ = parse_expiry(text); });
    add("--correl-id", "ID", "The correlation id: up to 48 hex digits, or text:TEXT",
        [this](Text text) { descriptor_.correl_id = parse_id(text); });
    add("--msg-id", "ID", "The id of every message, in place of new ones",
        [this](Text text) { id_ = parse_id(text); });
    add("--reply-to", "QUEUE[@QMGR]", "Where replies should go", [this](Text text) {
        descriptor_.reply_to = parse_address(text);
    }).completes(Completion::queue);
    add("--report", "WORD,...",
        "Ask for reports on the reply-to queue: coa (arrival), cod (delivery), expiry and exception, each "
        "also -with-data or -with-full-data. Further words: pass-msg-id, pass-correl-id, discard, "
        "pass-discard-and-expiry",
        [this](Text text) { descriptor_.report |= parse_report_options(text); });
    add("--group-id", "ID", "Make the messages one group, for qmget --groups. Implies --atomic",
        [this](Text text) {
            group_id_ = parse_id(text);
            if (group_id_.empty())
                throw Error(Exit::usage, "--group-id cannot be all zeros, which means no group");
        });
    add("--property", "NAME=VALUE", "A message property that is text. Repeatable",
        [this](Text text) { set_property(descriptor_.properties, parse_property("--property", text)); });
    add("--typed-property", "NAME:TYPE=VALUE",
        "A property of another type: boolean, int8, int16, int32, int64, float32, float64, bytes (in hex) or "
        "null. Repeatable",
        [this](Text text) { set_property(descriptor_.properties, parse_typed_property(text)); });
    add("--format", "NAME", "The body's format; MQNONE for plain bytes. Default: MQSTR",
        [this](Text text) { descriptor_.format = parse_format(text); });
    add("--ccsid", "N", "The character set that the body is already in. Default: 1208, UTF-8",
        [this](Text text) {
            descriptor_.ccsid = static_cast<std::int32_t>(parse_number("--ccsid", text, 1, 65535));
        });
}

}  // namespace qm::cli
