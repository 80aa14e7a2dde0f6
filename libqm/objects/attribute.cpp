#include "libqm/objects/attribute.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/objects/table/rows.h"

namespace qm {
namespace {

using Kind = Attribute::Kind;
using Fault = BadValue::Fault;

[[noreturn]] void refuse_value(Fault fault, const Attribute& attribute, std::string_view value) {
    constexpr std::size_t max_shown = 80;
    const std::string shown = attribute.kind == Kind::secret || value.size() > max_shown
                                  ? counted(value.size(), "byte")
                                  : fmt::format("'{}'", printable(value));
    throw BadValue(
        fault, fmt::format("{} cannot be {}: it takes {}", attribute.name, shown, allowed_values(attribute)));
}

std::string canonical_number(const Attribute& attribute, std::string_view value) {
    const auto number = parse_integer(value);
    if (!number) {
        if (has_word(attribute.words, value)) return std::string{value};
        const bool digits = !value.empty() && value.find_first_not_of("0123456789") == std::string_view::npos;
        refuse_value(digits ? Fault::range : Fault::form, attribute, value);
    }
    if (*number < attribute.least || *number > attribute.most) refuse_value(Fault::range, attribute, value);
    return std::to_string(*number);
}

std::string canonical_item(const Attribute& attribute, std::string_view value) {
    value = value.substr(0, value.find_last_not_of(' ') + 1);
    const auto require = [&](bool condition, Fault fault) {
        if (!condition) refuse_value(fault, attribute, value);
    };
    const auto longest = static_cast<std::size_t>(attribute.most);
    switch (attribute.kind) {
        case Kind::text:
            require(value.size() <= longest, Fault::length);
            require(!has_control_characters(value), Fault::form);
            break;
        case Kind::name:
            require(value.size() <= longest, Fault::length);
            require(value.empty() || is_valid_name(value), Fault::name);
            break;
        case Kind::secret:
            require(value.size() <= longest, Fault::length);
            return std::string{value.empty() ? "" : hidden_secret};
        case Kind::hex:
            require(value.size() <= 2 * longest, Fault::length);
            require(from_hex(value).has_value(), Fault::form);
            return to_upper(value).append(2 * longest - value.size(), '0');
        case Kind::number: return canonical_number(attribute, value);
        case Kind::choice:
        case Kind::flag: require(has_word(attribute.words, value), Fault::form); break;
    }
    return std::string{value};
}

std::string allowed_item(const Attribute& attribute) {
    auto choices = split(attribute.words, ' ');
    switch (attribute.kind) {
        case Kind::text: return fmt::format("text of up to {} bytes", attribute.most);
        case Kind::secret: return fmt::format("a secret of up to {} bytes", attribute.most);
        case Kind::name: return fmt::format("a name of up to {} characters", attribute.most);
        case Kind::hex: return fmt::format("up to {} hex digits", 2 * attribute.most);
        case Kind::number:
            choices.insert(choices.begin(), fmt::format("{} to {}", attribute.least, attribute.most));
            break;
        case Kind::choice:
        case Kind::flag: break;
    }
    if (choices.size() == 1) return choices.front();
    return fmt::format("{} or {}", fmt::join(choices.begin(), choices.end() - 1, ", "), choices.back());
}

}  // namespace

std::span<const Attribute> attributes_of(ObjectClass object_class) {
    switch (object_class) {
        case ObjectClass::manager: return table::manager;
        case ObjectClass::queue: return table::queue;
        case ObjectClass::channel:
        case ObjectClass::client_channel: return table::channel;
        case ObjectClass::listener: return table::listener;
        case ObjectClass::namelist: return table::namelist;
        case ObjectClass::process: return table::process;
        case ObjectClass::topic: return table::topic;
        case ObjectClass::subscription: return table::subscription;
        case ObjectClass::service: return table::service;
        case ObjectClass::authinfo: return table::authinfo;
        case ObjectClass::comminfo: return table::comminfo;
    }
    return {};
}

const Attribute* find_attribute(ObjectType type, std::string_view name) {
    for (const Attribute& attribute : attributes_of(class_of(type)))
        if (attribute.name == name && attribute.belongs_to(type)) return &attribute;
    return nullptr;
}

std::string canonical_value(const Attribute& attribute, std::string_view value) {
    if (!attribute.is_list()) return canonical_item(attribute, value);
    const auto items = split(value, attribute.separator());
    if (items.size() > attribute.max_items) refuse_value(Fault::length, attribute, value);
    if (items.empty()) return canonical_item(attribute, value);
    std::string joined;
    for (const auto& item : items) {
        const std::string canonical = canonical_item(attribute, item);
        if (!canonical.empty() && !joined.empty()) joined += attribute.separator();
        joined += canonical;
    }
    return joined;
}

std::string allowed_values(const Attribute& attribute) {
    if (!attribute.is_list()) return allowed_item(attribute);
    return fmt::format("up to {} items, each {}", attribute.max_items, allowed_item(attribute));
}

std::vector<std::string_view> words_of(std::string_view list) {
    std::vector<std::string_view> words;
    while (!list.empty()) {
        words.push_back(list.substr(0, list.find(' ')));
        list.remove_prefix(std::min(list.size(), words.back().size() + 1));
    }
    return words;
}

bool has_word(std::string_view list, std::string_view word) {
    return std::ranges::count(words_of(list), word) != 0;
}

bool has_control_characters(std::string_view text) {
    return std::ranges::any_of(text, [](unsigned char c) { return (c < ' ' && c != '\t') || c == '\x7f'; });
}

}  // namespace qm
