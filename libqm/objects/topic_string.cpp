#include "libqm/objects/topic_string.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"

namespace qm {
namespace {

constexpr std::string_view topic_scheme = "topic://";

/// A level or a character of a filter.
struct Part {
    enum class Kind { literal, one, any_number };

    Kind kind;
    std::string_view text;
};

std::vector<std::string_view> levels_of(std::string_view topic) {
    std::vector<std::string_view> levels;
    for (std::size_t start = 0; start <= topic.size(); start += levels.back().size() + 1)
        levels.push_back(topic.substr(start, topic.find('/', start) - start));
    return levels;
}

std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    for (std::size_t start = 0, end = 1; start < text.size(); ++end) {
        if (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) continue;
        characters.push_back(text.substr(start, end - start));
        start = end;
    }
    return characters;
}

Part::Kind kind_of(std::string_view unit, std::string_view one, std::string_view any_number) {
    if (unit == one) return Part::Kind::one;
    return unit == any_number ? Part::Kind::any_number : Part::Kind::literal;
}

std::vector<Part> parts_of(const TopicFilter& filter) {
    std::vector<Part> parts;
    if (!filter.by_character) {
        for (const auto level : levels_of(filter.text)) parts.push_back({kind_of(level, "+", "#"), level});
        return parts;
    }
    const auto characters = characters_of(filter.text);
    for (auto at = characters.begin(); at != characters.end(); ++at) {
        const bool escapes = *at == "%" && at + 1 != characters.end() && has_word("* ? %", at[1]);
        if (escapes) ++at;
        parts.push_back({escapes ? Part::Kind::literal : kind_of(*at, "?", "*"), *at});
    }
    return parts;
}

/// On a mismatch only the latest open wildcard takes one more unit: whatever an earlier one could take,
/// it can too.
bool parts_match(const std::vector<Part>& parts, const std::vector<std::string_view>& units) {
    const auto is_open = [&](std::size_t index) {
        return index < parts.size() && parts[index].kind == Part::Kind::any_number;
    };
    std::optional<std::pair<std::size_t, std::size_t>> resume;
    std::size_t part = 0;
    for (std::size_t unit = 0; unit < units.size();) {
        if (is_open(part)) {
            resume.emplace(++part, unit);
        } else if (part < parts.size() &&
                   (parts[part].kind == Part::Kind::one || parts[part].text == units[unit])) {
            ++part;
            ++unit;
        } else if (resume) {
            part = resume->first;
            unit = ++resume->second;
        } else {
            return false;
        }
    }
    while (is_open(part)) ++part;
    return part == parts.size();
}

}  // namespace

Address topic_address(std::string_view topic, std::string_view manager) {
    return {std::string{topic_scheme}.append(topic), std::string{manager}};
}

std::optional<std::string_view> topic_of(const Address& address) {
    if (!address.queue.starts_with(topic_scheme)) return std::nullopt;
    return std::string_view{address.queue}.substr(topic_scheme.size());
}

Error not_a_queue(const Address& address, std::string_view role) {
    return {Reason::q_type_error,
            fmt::format("{} leads to a topic, and so cannot be {}", printable(address.queue), role),
            "Name a queue."};
}

void check_topic_string(std::string_view topic) {
    if (topic.empty()) throw Error{Reason::topic_string_error, "the topic string is empty"};
    if (topic.size() > longest_topic_string)
        throw Error{Reason::topic_string_error,
                    fmt::format("a topic string may have {} bytes, and this one has {}", longest_topic_string,
                                topic.size()),
                    "Use a shorter one."};
    if (has_control_characters(topic))
        throw Error{Reason::topic_string_error,
                    fmt::format("the topic string '{}' has a control character", printable(topic))};
}

bool is_within(std::string_view topic, std::string_view root) {
    return topic.starts_with(root) && (topic.size() == root.size() || topic[root.size()] == '/');
}

std::vector<std::string_view> ancestry_of(std::string_view topic) {
    std::vector<std::string_view> ancestry{topic};
    while (!topic.empty()) {
        const std::size_t slash = topic.rfind('/');
        topic = topic.substr(0, slash == std::string_view::npos ? 0 : slash);
        ancestry.push_back(topic);
    }
    return ancestry;
}

bool TopicFilter::matches(std::string_view topic) const {
    return parts_match(parts_of(*this), by_character ? characters_of(topic) : levels_of(topic));
}

std::string TopicFilter::root() const {
    std::string literal;
    for (const Part& part : parts_of(*this)) {
        if (part.kind != Part::Kind::literal) {
            const std::size_t slash = literal.rfind('/');
            return literal.substr(0, slash == std::string::npos ? 0 : slash);
        }
        literal.append(part.text).append(by_character ? "" : "/");
    }
    return by_character ? literal : text;
}

}  // namespace qm
