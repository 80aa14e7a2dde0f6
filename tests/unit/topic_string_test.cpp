#include "libqm/objects/topic_string.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

using namespace qm;

namespace {

/// The definition of a match, for levels that are one letter each.
bool matches_by_definition(std::string_view filter, std::string_view topic) {
    if (filter.empty()) return topic.empty();
    if (filter[0] == '#' && matches_by_definition(filter.substr(1), topic)) return true;
    if (topic.empty()) return false;
    if (filter[0] == '#') return matches_by_definition(filter, topic.substr(1));
    return (filter[0] == '+' || filter[0] == topic[0]) &&
           matches_by_definition(filter.substr(1), topic.substr(1));
}

/// A level for each letter. `e` is the empty one.
std::string as_levels(std::string_view letters) {
    std::string text;
    for (const char letter : letters) text += letter == 'e' ? std::string{"/"} : std::string{letter, '/'};
    text.pop_back();
    return text;
}

}  // namespace

TEST_CASE("a filter matches what its definition says, and its root is above every match") {
    std::mt19937 random{7};
    const auto word = [&](std::string_view letters) {
        std::string made(1 + random() % 5, ' ');
        for (char& letter : made) letter = letters[random() % letters.size()];
        return made;
    };
    for (int round = 0; round < 5000; ++round) {
        const std::string filter_letters = word("abe#+");
        const std::string topic_letters = word("abe");
        const TopicFilter filter{as_levels(filter_letters)};
        const std::string topic = as_levels(topic_letters);
        INFO(filter.text, " against ", topic);
        REQUIRE(filter.matches(topic) == matches_by_definition(filter_letters, topic_letters));
        if (filter.matches(topic)) REQUIRE(std::ranges::count(ancestry_of(topic), filter.root()) == 1);
    }
}

TEST_CASE("a filter by character") {
    CHECK(TopicFilter{"a*z", true}.matches("a/b/z"));
    CHECK(TopicFilter{"caf?", true}.matches("café"));
    CHECK(TopicFilter{"a%*/%%", true}.matches("a*/%"));
    CHECK_FALSE(TopicFilter{"a%*", true}.matches("ab"));
    CHECK_FALSE(TopicFilter{"a/#", true}.matches("a/b"));
    CHECK(TopicFilter{"a%?/b/c*", true}.root() == "a?/b");
}

TEST_CASE("many wildcards take no exponential time") {
    const TopicFilter filter{as_levels(std::string(200, '#') + "b")};
    CHECK_FALSE(filter.matches(as_levels(std::string(2000, 'a'))));
}
