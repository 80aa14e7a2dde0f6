#include "libqm/mqsc/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "libqm/base/text.h"
#include "libqm/mqsc/commands.h"
#include "libqm/mqsc/commands/kinds.h"

namespace qm::mqsc {
namespace {

using Synonym = std::pair<std::string_view, std::string_view>;

constexpr auto verb_synonyms = std::to_array<Synonym>({{"ALT", "ALTER"},
                                                       {"DEF", "DEFINE"},
                                                       {"DIS", "DISPLAY"},
                                                       {"REF", "REFRESH"},
                                                       {"RES", "RESOLVE"},
                                                       {"STA", "START"}});
constexpr auto object_synonyms = std::to_array<Synonym>({{"CHI", "CHINIT"},
                                                         {"CHL", "CHANNEL"},
                                                         {"CHS", "CHSTATUS"},
                                                         {"LSTR", "LISTENER"},
                                                         {"NL", "NAMELIST"},
                                                         {"PRO", "PROCESS"},
                                                         {"Q", "QUEUE"},
                                                         {"QA", "QALIAS"},
                                                         {"QC", "QCLUSTER"},
                                                         {"QL", "QLOCAL"},
                                                         {"QM", "QMODEL"},
                                                         {"QR", "QREMOTE"},
                                                         {"QS", "QSTATUS"},
                                                         {"SEC", "SECURITY"},
                                                         {"TPS", "TPSTATUS"}});
constexpr auto parameter_synonyms = std::to_array<Synonym>({{"TARGQ", "TARGET"}});

const Command* find_command(const Tokens& tokens) {
    if (tokens.parameters.size() < 2) return nullptr;
    for (const Command& command : commands())
        if (command.verb == tokens.parameters[0].keyword &&
            has_word(command.objects, tokens.parameters[1].keyword))
            return &command;
    return nullptr;
}

std::vector<std::string> all_verbs() {
    std::set<std::string> verbs{"END"};
    for (const Command& command : commands()) verbs.emplace(command.verb);
    return {verbs.begin(), verbs.end()};
}

std::vector<std::string> objects_of(std::string_view verb) {
    std::set<std::string> objects;
    for (const Command& command : commands())
        if (command.verb == verb)
            for (const auto word : words_of(command.objects)) objects.emplace(word);
    return {objects.begin(), objects.end()};
}

std::string syntax_of(const Arguments::Offer& offer) {
    const Attribute& attribute = offer.attribute;
    if (offer.form == Arguments::Offer::Form::bare) return fmt::format("[ {} ]", attribute.name);
    if (offer.form != Arguments::Offer::Form::valued) return fmt::format("[ {0} | NO{0} ]", attribute.name);
    auto values = words_of(attribute.words);
    if (attribute.kind != Attribute::Kind::choice)
        values.insert(values.begin(), attribute.kind == Attribute::Kind::number ? "integer" : "string");
    return fmt::format("[ {}( {}{} ) ]", attribute.name, fmt::join(values, " | "),
                       attribute.is_list() ? ", ..." : "");
}

Parsed rejected(const Statement& statement, Mistake mistake, Amq heading, std::string start,
                std::vector<std::string> help) {
    return {.error = SyntaxError{statement.place(mistake.begin), std::move(mistake.what),
                                 std::move(mistake.suggestion), statement.text.substr(0, mistake.end),
                                 heading, std::move(start), std::move(help)},
            .message = mistake.message};
}

/// The mistake in a command whose word at `index` is none of `valid`.
Mistake unknown_word(const Tokens& tokens, std::size_t index, const std::vector<std::string>& valid) {
    const auto& parameters = tokens.parameters;
    if (index == parameters.size()) {
        if (tokens.mistake) return *tokens.mistake;
        if (index == 0) return {"there is no command here"};
        return {fmt::format("{} needs the kind of object", parameters[0].keyword), parameters[0].begin,
                parameters[0].end};
    }
    const Parameter& word = parameters[index];
    std::string what = index == 0
                           ? fmt::format("{} is not an MQSC command", word.keyword)
                           : fmt::format("there is no command {} {}", parameters[0].keyword, word.keyword);
    if (index == 0 &&
        (word.keyword.starts_with('#') || word.keyword.starts_with("//") || word.keyword.starts_with("--")))
        what = "an MQSC comment starts with *";
    return {std::move(what), word.begin, word.end, amq::syntax_error,
            nearest(word.keyword, valid).value_or("")};
}

Parsed unknown_command(const Statement& statement, const Tokens& tokens) {
    const std::string verb = tokens.parameters.empty() ? "" : tokens.parameters[0].keyword;
    std::vector<std::string> valid = objects_of(verb);
    const bool verb_known = !valid.empty();
    if (!verb_known) valid = all_verbs();
    Mistake mistake = unknown_word(tokens, verb_known ? 1 : 0, valid);
    if (verb_known)
        for (auto& object : valid) object = fmt::format("{} {}", verb, object);
    return rejected(statement, std::move(mistake), amq::valid_commands, "", std::move(valid));
}

}  // namespace

Tokens tokens_without_synonyms(std::string_view text) {
    Tokens tokens = tokenize(text);
    const auto expand = [](std::string& word, std::span<const Synonym> synonyms) {
        const auto found = std::ranges::find(synonyms, word, &Synonym::first);
        if (found != synonyms.end()) word = found->second;
    };
    auto& parameters = tokens.parameters;
    if (!parameters.empty()) expand(parameters[0].keyword, verb_synonyms);
    if (parameters.size() > 1) expand(parameters[1].keyword, object_synonyms);
    for (Parameter& parameter : parameters) {
        expand(parameter.keyword, parameter_synonyms);
        if (parameter.keyword == "WHERE" && !parameter.values.empty())
            expand(parameter.values[0], parameter_synonyms);
    }
    return tokens;
}

Parsed parse(const Statement& statement) {
    const std::size_t length = statement.text.size();
    if (!statement.defect.empty()) return rejected(statement, {statement.defect, length, length}, {}, "", {});
    Tokens tokens = tokens_without_synonyms(statement.text);
    const Command* command = find_command(tokens);
    if (command == nullptr) return unknown_command(statement, tokens);

    Subject subject{tokens.parameters};
    Arguments arguments{std::move(tokens), length};
    Action action = command->handler(arguments);
    auto mistake = arguments.finish();
    if (!mistake)
        return {.action = std::move(action), .inert = arguments.inert(), .subject = std::move(subject)};

    std::vector<std::string> help;
    for (const auto& offer : arguments.offers()) help.push_back(syntax_of(offer));
    return rejected(statement, std::move(*mistake), amq::valid_syntax,
                    fmt::format("{} {}{}", arguments.verb(), arguments.object(),
                                arguments.takes_name() ? "( name )" : ""),
                    std::move(help));
}

std::vector<std::string> next_words(std::string_view text) {
    Tokens tokens = tokens_without_synonyms(text);
    if (tokens.parameters.empty()) return all_verbs();
    if (tokens.parameters.size() == 1) return objects_of(tokens.parameters[0].keyword);
    const Command* command = find_command(tokens);
    if (command == nullptr) return {};

    const bool in_value = tokens.mistake.has_value();
    const std::string last = tokens.parameters.back().keyword;
    Arguments arguments{std::move(tokens), text.size()};
    command->handler(arguments);
    std::set<std::string> words;
    for (const auto& [attribute, form] : arguments.offers()) {
        if (in_value) {
            if (attribute.name != last) continue;
            for (const auto word : words_of(attribute.words)) words.insert(fmt::format("{})", word));
        } else {
            words.insert(
                fmt::format("{}{}", attribute.name, form == Arguments::Offer::Form::valued ? "(" : ""));
            if (form == Arguments::Offer::Form::with_or_without_no)
                words.insert(fmt::format("NO{}", attribute.name));
        }
    }
    return {words.begin(), words.end()};
}

std::vector<ObjectType> next_object_types(std::string_view text) {
    const Tokens tokens = tokens_without_synonyms(text);
    if (!tokens.mistake || tokens.parameters.size() < 2) return {};
    std::string_view keyword = tokens.parameters.back().keyword;
    if (keyword == "LIKE") keyword = tokens.parameters[1].keyword;
    if (has_word("QSTATUS XMITQ DEFXMITQ INITQ TOQLOCAL", keyword)) keyword = "QLOCAL";
    if (has_word("DEADQ BOQNAME TARGET DEST", keyword)) keyword = "QUEUE";
    if (keyword == "CHSTATUS") keyword = "CHANNEL";
    if (keyword == "LSSTATUS") keyword = "LISTENER";
    if (keyword == "SVSTATUS") keyword = "SERVICE";
    if (keyword == "SBSTATUS") keyword = "SUB";
    if (keyword == "TOPICOBJ") keyword = "TOPIC";
    std::vector<ObjectType> types;
    for (const TypeInfo* info : types_called(keyword)) types.push_back(info->type);
    return types;
}

}  // namespace qm::mqsc
