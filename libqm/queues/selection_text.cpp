#include "libqm/queues/selection_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/option_values.h"
#include "libqm/base/text.h"

namespace qm {
namespace {

/// The usual form is rounded, and a command line must not be.
std::string exact_age(Duration age) {
    std::string rounded = to_string(age);
    if (parse_duration(rounded) == age) return rounded;
    return fmt::format("{:f}s", std::chrono::duration<double>{age}.count());
}

void set_age_or_time(std::string_view option, std::string_view text, std::optional<Duration>& age,
                     std::optional<Time>& time) {
    const auto given = parse_age_or_time(option, text);
    if (const auto* duration = std::get_if<Duration>(&given)) age = *duration;
    if (const auto* instant = std::get_if<Time>(&given)) time = *instant;
}

Reason reason_to_select(std::string_view text) {
    if (const auto reason = parse_reason(text)) return *reason;
    throw Error(Exit::usage, fmt::format("--reason: '{}' is not a reason code", text),
                "Give a number such as 2085, or a name such as MQRC_Q_FULL.");
}

}  // namespace

std::string OptionText::encode() const {
    if (!value) return name;
    std::string text = name + '=';
    for (const char& letter : *value) {
        const bool plain =
            letter >= ' ' && letter <= '~' && letter != '%' && (letter != ' ' || &letter != &value->back());
        text += plain ? std::string(1, letter) : '%' + to_hex({&letter, 1});
    }
    return text;
}

OptionText OptionText::decode(std::string_view text) {
    const std::size_t equals = text.find('=');
    OptionText option{std::string{text.substr(0, equals)}};
    if (equals == std::string_view::npos) return option;
    std::string& bytes = option.value.emplace();
    for (text.remove_prefix(equals + 1); !text.empty();) {
        const auto byte =
            text.size() >= 3 && text.front() == '%' ? from_hex(text.substr(1, 2)) : std::nullopt;
        bytes += byte ? byte->front() : text.front();
        text.remove_prefix(byte ? 3 : 1);
    }
    return option;
}

std::vector<OptionText> selection_options(const Selection& selection, std::size_t max_ids) {
    std::vector<OptionText> options;
    const auto add = [&](const char* name, std::string value) {
        options.push_back({name, std::move(value)});
    };
    if (const auto& ids = selection.ids; ids && (ids->empty() || ids->size() > max_ids)) {
        add("--id", "-");
    } else if (ids) {
        for (const MessageId& id : *ids) add("--id", to_hex(id));
    }
    if (selection.correl_id) add("--correl-id", to_hex(*selection.correl_id));
    for (const std::string& text : selection.contains) add("--contains", text);
    for (const std::string& pattern : selection.match) add("--match", pattern);
    for (const Property& property : selection.properties)
        add("--property", property.name + "=" + property.value);
    for (const std::string& selector : selection.where) add("--where", selector);
    if (selection.older_than) add("--older-than", exact_age(*selection.older_than));
    if (selection.before) add("--older-than", to_string(*selection.before));
    if (selection.newer_than) add("--newer-than", exact_age(*selection.newer_than));
    if (selection.since) add("--newer-than", to_string(*selection.since));
    for (const Reason reason : selection.reasons) add("--reason", std::to_string(static_cast<int>(reason)));
    for (const Address& destination : selection.destinations) add("--dest", to_string(destination));
    if (selection.limit) add("-n", std::to_string(*selection.limit));
    return options;
}

bool add_selection_option(Selection& selection, std::string_view name, const std::string& value) {
    if (name == "--id") {
        (selection.ids ? *selection.ids : selection.ids.emplace()).push_back(parse_id(value));
    } else if (name == "--correl-id") {
        selection.correl_id = parse_id(value);
    } else if (name == "--contains") {
        selection.contains.push_back(value);
    } else if (name == "--match") {
        selection.match.push_back(value);
    } else if (name == "--property") {
        selection.properties.push_back(parse_property(name, value));
    } else if (name == "--where") {
        check_selector(selection.where.emplace_back(value));
    } else if (name == "--older-than") {
        set_age_or_time(name, value, selection.older_than, selection.before);
    } else if (name == "--newer-than") {
        set_age_or_time(name, value, selection.newer_than, selection.since);
    } else if (name == "--reason") {
        selection.reasons.push_back(reason_to_select(value));
    } else if (name == "--dest") {
        selection.destinations.push_back(parse_address(value));
    } else if (name == "-n") {
        selection.limit = parse_number(name, value, 1);
    } else {
        return false;
    }
    return true;
}

std::string shell_words(const std::vector<OptionText>& options) {
    std::vector<std::string> words;
    for (const auto& [name, value] : options) {
        const bool attached = value && value->starts_with('-') && *value != "-";
        words.push_back(value ? fmt::format("{}{}{}", name, attached ? "=" : " ", shell_quoted(*value))
                              : name);
    }
    return fmt::to_string(fmt::join(words, " "));
}

std::string to_string(const Selection& selection) {
    const std::vector<OptionText> options = selection_options(selection);
    return options.empty() ? "--all" : shell_words(options);
}

}  // namespace qm
