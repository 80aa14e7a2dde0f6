// The fields that patterns test, and how a rule matches a message.

#include "libqm/dead_letters/rule_fields.h"

#include <algorithm>

#include "libqm/base/mqi_constants.h"
#include "libqm/base/reason.h"
#include "libqm/dead_letters/rules.h"

namespace qm {
namespace {

constexpr std::string_view application_type_family = "MQAT_";
constexpr std::string_view message_type_family = "MQMT_";
constexpr std::string_view persistence_family = "MQPER_";

template <const std::string_view& family>
std::optional<std::int32_t> symbol_in(std::string_view name) {
    return name.starts_with(family) ? mqi_value(name) : std::nullopt;
}

std::optional<std::int32_t> reason_symbol(std::string_view name) {
    const auto reason = parse_reason(name);
    return reason ? std::optional{static_cast<std::int32_t>(*reason)} : std::nullopt;
}

template <auto member>
const std::string& text_member(const Descriptor& descriptor) {
    return descriptor.*member;
}

template <auto member>
std::int32_t number_member(const Descriptor& descriptor) {
    return descriptor.*member;
}

template <auto part>
const std::string& destination_part(const Descriptor& descriptor) {
    return descriptor.dead_letter.value().destination.*part;
}

template <auto part>
const std::string& reply_part(const Descriptor& descriptor) {
    return descriptor.reply_to.*part;
}

std::int32_t header_reason(const Descriptor& descriptor) {
    return descriptor.dead_letter.value().reason;
}

constexpr RuleField all_rule_fields[] = {
    {"APPLIDAT", text_member<&Descriptor::appl_identity_data>},
    {"APPLNAME", text_member<&Descriptor::put_appl_name>},
    {"APPLTYPE", nullptr, number_member<&Descriptor::put_appl_type>, symbol_in<application_type_family>,
     "MQAT_UNIX"},
    {"DESTQ", destination_part<&Address::queue>},
    {"DESTQM", destination_part<&Address::manager>},
    {"FEEDBACK", nullptr, number_member<&Descriptor::feedback>, reason_symbol, "MQFB_COA"},
    {"FORMAT", text_member<&Descriptor::format>},
    {"MSGTYPE", nullptr, number_member<&Descriptor::message_type>, symbol_in<message_type_family>,
     "MQMT_REQUEST"},
    {"PERSIST", nullptr, number_member<&Descriptor::persistence>, symbol_in<persistence_family>,
     "MQPER_PERSISTENT"},
    {"REASON", nullptr, header_reason, reason_symbol, "MQRC_Q_FULL"},
    {"REPLYQ", reply_part<&Address::queue>},
    {"REPLYQM", reply_part<&Address::manager>},
    {"USERID", text_member<&Descriptor::user>},
};

/// Going back only to the latest `*` keeps the time within the product of the two lengths.
bool fits_wildcards(std::string_view pattern, std::string_view text) {
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    std::size_t at = 0;
    std::size_t after_star = std::string_view::npos;
    std::size_t swallowed = 0;
    for (std::size_t next = 0; next < text.size();) {
        if (at < pattern.size() && pattern[at] == '*') {
            after_star = ++at;
            swallowed = next;
        } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[next])) {
            ++at;
            ++next;
        } else if (after_star != std::string_view::npos) {
            at = after_star;
            next = ++swallowed;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

}  // namespace

std::span<const RuleField> rule_fields() {
    return all_rule_fields;
}

bool Rule::matches(const Descriptor& descriptor) const {
    return std::ranges::all_of(numbers,
                               [&](const auto& test) { return test.field(descriptor) == test.value; }) &&
           std::ranges::all_of(
               texts, [&](const auto& test) { return fits_wildcards(test.pattern, test.field(descriptor)); });
}

Address Rule::forward_address(const Descriptor& descriptor) const {
    const Address& destination = descriptor.dead_letter.value().destination;
    Address address = forward_to;
    if (forward_to.queue == "&DESTQ") address.queue = destination.queue;
    if (forward_to.queue == "&REPLYQ") address.queue = descriptor.reply_to.queue;
    if (forward_to.manager == "&DESTQM") address.manager = destination.manager;
    if (forward_to.manager == "&REPLYQM") address.manager = descriptor.reply_to.manager;
    return address;
}

}  // namespace qm
