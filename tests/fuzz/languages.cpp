// The targets for what operators type.

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/property.h"
#include "libqm/base/text.h"
#include "libqm/dead_letters/rules.h"
#include "libqm/mqsc/layout.h"
#include "libqm/mqsc/lexer.h"
#include "libqm/mqsc/parser.h"
#include "libqm/mqsc/session.h"
#include "libqm/objects/topic_string.h"
#include "libqm/selector/selector.h"
#include "libqm/transport/peers.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {
namespace {

RulesTable read_rules(std::string_view text) {
    RulesReader reader;
    for_each_line(
        text, [&, wanted = true](std::string_view line) mutable { wanted = wanted && reader.feed(line); });
    return std::move(reader).finish();
}

void unless_refused(const auto& use) {
    try {
        use();
    } catch (const Error& error) {
        require(printable(error.summary()) == error.summary(), "an error is one line of text");
    }
}

}  // namespace

void mqsc_script(std::string_view input) {
    mqsc::ScriptReader script;
    for_each_line(input, [&](std::string_view line) { script.feed(line); });
    script.finish();
    const mqsc::Settings settings{.idempotent = input.size() % 2 == 0, .dry_run = true};
    mqsc::Session session{&manager(), settings};
    for (const mqsc::Result& result : session.run(script.ready())) {
        std::string text = mqsc::echo_text(result.statement);
        for (const mqsc::Reply& reply : result.replies) text += mqsc::reply_text(reply);
        require(is_plain_text(text + mqsc::closing_text(result, settings)), "what runmqsc prints is text");
        mqsc::next_words(result.statement.text);
    }
    if (session.failure()) require(false, "the session goes on: " + session.failure()->summary());
}

void rules_table(std::string_view input) {
    const RulesTable table = read_rules(input);
    if (!table.faults.empty()) return;
    const Descriptor dead{.reply_to = {"REPLIES", "A"}, .dead_letter = DeadLetter{2053, {"ORDERS.IN", "B"}}};
    for (const Rule& rule : table.rules) {
        const RulesTable again = read_rules(rule.text);
        require(again.faults.empty(), "a rule's standard form is a rule: " + rule.text);
        require(again.rules.at(0).text == rule.text && again.rules[0].matches(dead) == rule.matches(dead) &&
                    again.rules[0].forward_address(dead) == rule.forward_address(dead),
                "a rule's standard form means the same: " + rule.text);
    }
}

void selector_text(std::string_view input) {
    const std::string text{input.substr(0, input.find('\n'))};
    Descriptor message;
    for_each_line(input.substr(text.size()), [&](std::string_view line) {
        if (line.empty() || message.properties.size() == 3) return;
        Property& property = message.properties.emplace_back();
        property = {std::string(1, static_cast<char>('`' + message.properties.size())),
                    std::string{line.substr(1)}};
        set_type(property, static_cast<PropertyType>(line.front() % 16));
        require(is_well_formed(property), "a value has the form of its type");
    });
    try {
        for (const auto typing : {Selector::Typing::strict, Selector::Typing::loose}) {
            const bool holds = Selector{text, typing}.matches(message, {}, {});
            const bool fails = Selector{"NOT (" + text + ")", typing}.matches(message, {}, {});
            require(!holds || !fails, "a selector and its negation are not both true");
        }
    } catch (const Error& error) {
        require(is_plain_text(error.summary() + error.cure()), "a mistake is shown as text");
    }
}

void values(std::string_view input) {
    unless_refused([&] { to_string(parse_time(input)); });
    unless_refused([&] { to_string(parse_duration(input)); });
    unless_refused(
        [&] { require(parse_id(to_hex(parse_id(input))) == parse_id(input), "an id comes back"); });
    unless_refused([&] { require(to_string(parse_address(input)) == input, "an address comes back"); });
    unless_refused([&] { check_topic_string(input); });
    parse_connection(input);
    parse_reason(input);

    const std::string_view pattern = input.substr(0, input.find('\n'));
    const std::string_view topic = input.substr(std::min(pattern.size() + 1, input.size()));
    for (const bool by_character : {false, true}) {
        const TopicFilter filter{std::string{pattern}, by_character};
        require(!filter.matches(topic) || std::ranges::count(ancestry_of(topic), filter.root()) > 0,
                "a filter's root is above all that it matches");
    }

    for (const std::string& shown : {printable(input), shell_quoted(input), mqsc_line("B", input)})
        require(printable(shown) == shown, "quoted text is one line");
    const mqsc::Tokens tokens = mqsc::tokenize("DESCR(" + mqsc_quoted(input) + ")");
    require(!tokens.mistake && tokens.parameters.size() == 1 &&
                tokens.parameters[0].values == std::vector{std::string{input}},
            "text quoted for MQSC is one value");
}

}  // namespace qm::fuzz
