// The only file that includes CLI11, which is slow to compile.

#include "tools/common/parser.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm::cli {
namespace {

/// CLI11 allows only one letter after a single dash, so it knows IBM's -lf as --lf.
std::string cli11_spelling(std::string_view name) {
    return name.size() > 2 && name[1] != '-' ? fmt::format("-{}", name) : std::string(name);
}

/// A lone dash and a negative number are values.
bool looks_like_option(std::string_view word) {
    return word.size() > 1 && word.front() == '-' && !parse_integer(word);
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
    const auto near = nearest(word, candidates);
    return near ? fmt::format("; did you mean {}?", *near) : "";
}

[[noreturn]] void reject_option(CommandDefinition& command, const std::string& word) {
    std::vector<std::string> names{"--help", "--version"};
    for (const auto* option : command.named_options())
        if (option->name().size() > 2) names.emplace_back(option->name());
    const auto name = word.substr(0, word.find('='));
    throw Error(Exit::usage, fmt::format("unknown option {}{}", name, suggestion(name, names)));
}

[[noreturn]] void ask_for_subcommand(const CommandDefinition& command,
                                     std::span<const std::string> operands) {
    std::vector<std::string> names;
    for (const auto& subcommand : command.subcommands) names.emplace_back(subcommand.definition().name);
    const auto cure = fmt::format("Give one of: {}.", fmt::join(names, ", "));
    if (operands.empty()) throw Error(Exit::usage, "a subcommand is required", cure);
    throw Error(Exit::usage,
                fmt::format("unknown subcommand '{}'{}", operands[0], suggestion(operands[0], names)), cure);
}

void check_value(const OptionDefinition& option, const std::string& value) {
    if (option.given && !option.repeatable)
        throw Error(Exit::usage, fmt::format("{} is given more than once", option.name()));
    if (value.empty() && !option.may_be_empty)
        throw Error(Exit::usage, fmt::format("{} is empty", option.name()),
                    "Give it a value. If that comes from a shell variable, the variable may be unset.");
    if (!option.choices.empty() && std::ranges::find(option.choices, value) == option.choices.end())
        throw Error(Exit::usage, fmt::format("{} cannot be '{}'", option.name(), value),
                    fmt::format("Give one of: {}.", fmt::join(option.choices, ", ")));
}

void give_value(OptionDefinition& option, const std::string& value) {
    if (!option.is_flag) check_value(option, value);
    option.given = true;
    option.take(value);
}

CLI::Option* declare_to(CLI::App& app, const OptionDefinition& option) {
    std::string names;
    for (const auto name : option.names) names.append(names.empty() ? "" : ",").append(cli11_spelling(name));
    if (option.is_flag) return app.add_flag(names)->disable_flag_override();
    return app.add_option(names)->take_all();
}

/// Gives the named options their values, in the order typed, and returns the other words.
///
/// Values are read as CLI11 collected them, and positional arguments are kept from it, because its
/// conversions give a meaning to text such as "{}" and "[a,b]", which here may be a message.
std::vector<std::string> read_options(CommandDefinition& command, std::vector<std::string> words) {
    struct Declared {
        OptionDefinition* option;
        std::size_t values_taken = 0;
    };
    if (std::ranges::none_of(words, [](const std::string& word) { return word.starts_with('-'); }))
        return words;
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    std::map<const CLI::Option*, Declared> declared;
    for (auto* option : command.named_options()) declared[declare_to(app, *option)] = {option};
    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        throw Error(Exit::usage, error.what());
    }
    auto others = app.remaining();
    for (const auto& word : others)
        if (looks_like_option(word)) reject_option(command, word);
    for (const auto* parsed : app.parse_order()) {
        auto& [option, values_taken] = declared.at(parsed);
        give_value(*option, option->is_flag ? "" : parsed->results().at(values_taken++));
    }
    return others;
}

void give_operands(CommandDefinition& command, std::span<const std::string> operands) {
    auto positionals = command.positionals();
    if (!command.action || (!operands.empty() && positionals.empty() && !command.subcommands.empty()))
        ask_for_subcommand(command, operands);
    for (auto* option : command.named_options())
        if (option->may_be_last_argument && !option->given) positionals.push_back(option);
    auto next = positionals.begin();
    for (const auto& operand : operands) {
        if (next == positionals.end())
            throw Error(Exit::usage, fmt::format("unexpected argument '{}'", operand));
        give_value(**next, operand);
        if (!(*next)->repeatable) ++next;
    }
}

void check_combination(const CommandDefinition& command) {
    for (const auto& option : command.options) {
        if (option.required && !option.given)
            throw Error(Exit::usage, fmt::format("{} is required", option.name()));
        for (const auto* other : option.excluded)
            if (option.given && other->given)
                throw Error(Exit::usage,
                            fmt::format("{} cannot be used with {}", option.name(), other->name()));
    }
    if (command.parent) check_combination(*command.parent);
}

}  // namespace

CommandLine::CommandLine(CommandDefinition& root, std::span<const std::string> arguments) : command(&root) {
    // The help shows neither of these: they are for scripts/generate and for the shells.
    if (!arguments.empty() && (arguments.front() == "--manual" || arguments.front() == "--complete")) {
        request = arguments.front() == "--manual" ? Request::manual : Request::completions;
        operands.assign(arguments.begin() + 1, arguments.end());
        return;
    }
    bool after_argument = false;
    for (auto next = arguments.begin(); next != arguments.end();) {
        const auto& word = *next++;
        if (word == "--") {
            operands.insert(operands.end(), next, arguments.end());
            break;
        }
        if (const auto* option = command->find_option(word)) {
            words.push_back(cli11_spelling(word));
            if (option->is_flag) continue;
            if (next == arguments.end())
                lacks_value = word;
            else
                words.push_back(*next++);
            while (option->takes_several && after_argument && next != arguments.end() &&
                   !looks_like_option(*next))
                words.insert(words.end(), {cli11_spelling(word), *next++});
        } else if (word == "--help" || word == "-h" || word == "-?") {
            request = Request::help;
        } else if (word == "--version") {
            request = Request::version;
        } else if (auto* subcommand = command->find_subcommand(word)) {
            command = subcommand;
        } else if (std::ranges::any_of(command->options, &OptionDefinition::takes_signed_words)) {
            operands.push_back(word);
        } else if (word.starts_with("--") && word.find('=') == word.size() - 1) {
            // CLI11 would take the next word for the value.
            words.insert(words.end(), {word.substr(0, word.size() - 1), ""});
        } else {
            after_argument |= !looks_like_option(word);
            words.push_back(word);
        }
    }
}

void CommandLine::apply() const {
    if (!lacks_value.empty()) throw Error(Exit::usage, fmt::format("{} needs a value", lacks_value));
    auto all_operands = read_options(*command, words);
    all_operands.insert(all_operands.end(), operands.begin(), operands.end());
    give_operands(*command, all_operands);
    check_combination(*command);
}

}  // namespace qm::cli
