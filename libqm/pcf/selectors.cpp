#include "libqm/pcf/selectors.h"

#include <algorithm>
#include <numeric>

#include "libqm/base/text.h"
#include "libqm/pcf/table/rows.h"

namespace qm::pcf {
namespace {

bool names_integer(std::int32_t id) {
    return id <= MQIA_LAST;
}

bool names_bytes(std::int32_t id) {
    return id >= MQBA_FIRST;
}

std::optional<std::int32_t> number_for(std::span<const Word> words, std::string_view text) {
    const auto word = std::ranges::find(words, text, &Word::text);
    if (word != words.end()) return word->number;
    const auto number = parse_integer(text);
    if (!number) return std::nullopt;
    // IBM's counters start again after 999,999,999.
    return static_cast<std::int32_t>(*number % 1'000'000'000);
}

}  // namespace

std::optional<Parameter> Selector::encode(const mqsc::Field& field) const {
    using enum Parameter::Type;
    if (names_bytes(id)) return Parameter{bytes, id, {}, {from_hex(field.value).value_or("")}};

    std::vector<std::string> items{field.value};
    if (field.form == mqsc::Field::Form::list && (form == Form::list || !field.value.empty())) {
        items = split(field.value, '\n');
    } else if (form == Form::list || form == Form::bits) {
        items = split(field.value, ',');
    }
    const bool is_list = form == Form::list || items.size() > 1;
    if (!names_integer(id)) {
        for (std::string& item : items) item.resize(std::max(item.size(), length), ' ');
        return Parameter{is_list ? string_list : string, id, {}, std::move(items)};
    }
    Parameter parameter{is_list ? integer_list : integer, id};
    for (const std::string& item : items) {
        const auto number = number_for(words, unpadded(item));
        if (!number) return std::nullopt;
        parameter.numbers.push_back(*number);
    }
    if (form == Form::bits)
        return Parameter::of(id, std::reduce(parameter.numbers.begin(), parameter.numbers.end()));
    return parameter;
}

std::vector<std::string> Selector::decode(const Parameter& parameter) const {
    std::vector<std::string> items;
    for (const std::string& text : parameter.strings)
        items.push_back(names_bytes(id) ? to_upper(to_hex(text)) : unpadded(text));
    for (const std::int32_t number : parameter.numbers) {
        const auto word = std::ranges::find(words, number, &Word::number);
        items.push_back(word == words.end() ? std::to_string(number) : std::string{word->text});
    }
    // A list of fixed size is filled up with blank items.
    if (form == Form::list) std::erase(items, "");
    return items;
}

bool Selector::fits(Parameter::Type type) const {
    using enum Parameter::Type;
    if (names_bytes(id)) return type == bytes || type == bytes_filter;
    if (!names_integer(id)) return type == string || type == string_list || type == string_filter;
    return type == integer || type == integer_filter || (type == integer_list && form == Form::list);
}

Selectors selectors_of(ObjectClass object_class) {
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
        case ObjectClass::authinfo: return table::authinfo;
        case ObjectClass::service:
        case ObjectClass::comminfo: break;
    }
    return {};
}

const Selector* find_selector(Selectors selectors, std::int32_t id) {
    const auto found = std::ranges::find(selectors, id, &Selector::id);
    return found == selectors.end() ? nullptr : &*found;
}

const Selector* find_selector(Selectors selectors, std::string_view name) {
    const auto found = std::ranges::find(selectors, name, &Selector::name);
    return found == selectors.end() ? nullptr : &*found;
}

std::string unpadded(std::string_view text) {
    text = text.substr(0, text.find('\0'));
    return std::string{text.substr(0, text.find_last_not_of(' ') + 1)};
}

}  // namespace qm::pcf
