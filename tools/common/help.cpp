#include "tools/common/help.h"

#include <fmt/format.h>

#include <algorithm>

namespace qm::cli {
namespace {

constexpr std::size_t help_width = 100;
constexpr std::size_t help_column = 28;

std::string help_row(std::string_view term, std::string_view meaning) {
    auto row = fmt::format("  {}", term);
    auto column = row.size();
    for (const auto& line : wrapped(meaning, help_width - help_column)) {
        if (column + 2 > help_column) {
            row += '\n';
            column = 0;
        }
        row.append(help_column - column, ' ').append(line);
        column = help_width;
    }
    return row + '\n';
}

std::string help_term(const OptionDefinition& option) {
    if (option.is_positional()) return value_label(option);
    return fmt::format("{}{}{}", fmt::join(option.names, ", "), option.is_flag ? "" : " ",
                       value_label(option));
}

std::string options_help(CommandDefinition& command) {
    auto options = command.positionals();
    std::ranges::copy(command.named_options(), std::back_inserter(options));
    std::string text;
    for (const auto& group : grouped(options)) {
        text += fmt::format("\n{}:\n", group.heading);
        for (const auto* option : group.options) text += help_row(help_term(*option), explanation(*option));
    }
    return text + '\n' + help_row("--help, --version", "Show this help, or the version.");
}

}  // namespace

std::string help_text(CommandDefinition& command) {
    auto text =
        fmt::format("{0} - {1}\n\nUsage: {0} {2}\n", command.full_name(), command.summary, synopsis(command));
    for (const auto paragraph : paragraphs(command.description)) {
        if (is_verbatim(paragraph))
            text += fmt::format("\n{}\n", paragraph);
        else
            text += fmt::format("\n{}\n", fmt::join(wrapped(paragraph, help_width), "\n"));
    }
    if (!command.subcommands.empty()) text += "\nSubcommands:\n";
    for (const auto& subcommand : command.subcommands)
        text += help_row(subcommand.definition().name, subcommand.definition().summary);
    text += options_help(command);
    if (!command.examples.empty()) text += "\nExamples:\n";
    for (const auto& example : command.examples)
        text += fmt::format("  # {}\n  {}\n", example.what, example.command_line);
    if (!command.exits.empty()) text += "\nExit status:\n";
    for (const auto& exit : command.exits)
        text += fmt::format("  {:>3}  {}\n", exit.status,
                            fmt::join(wrapped(exit.meaning, help_width - 7), "\n       "));
    return text;
}

std::string synopsis(CommandDefinition& command) {
    std::vector<std::string> parts;
    if (!command.subcommands.empty()) parts.emplace_back(command.action ? "[SUBCOMMAND]" : "SUBCOMMAND");
    for (const auto* option : command.named_options())
        if (option->required) parts.push_back(fmt::format("{} {}", option->name(), value_label(*option)));
    parts.emplace_back("[OPTION]...");
    for (const auto* argument : command.positionals()) {
        const auto label = value_label(*argument);
        parts.push_back((argument->required ? label : '[' + label + ']') +
                        (argument->repeatable ? "..." : ""));
    }
    return fmt::format("{}", fmt::join(parts, " "));
}

std::string value_label(const OptionDefinition& option) {
    if (!option.placeholder.empty() || option.is_flag) return std::string(option.placeholder);
    if (option.is_positional()) return std::string(option.name());
    return option.choices.empty() ? "VALUE" : fmt::format("{}", fmt::join(option.choices, "|"));
}

std::string explanation(const OptionDefinition& option) {
    const auto shown = value_label(option).append(option.help);
    const auto is_shown = [&](const std::string& choice) { return shown.find(choice) != std::string::npos; };
    if (std::ranges::all_of(option.choices, is_shown)) return std::string(option.help);
    return fmt::format("{} ({})", option.help, fmt::join(option.choices, ", "));
}

std::vector<std::string_view> paragraphs(std::string_view text) {
    std::vector<std::string_view> found;
    text = text.substr(0, text.find_last_not_of(" \n") + 1);
    for (auto start = text.find_first_not_of('\n'); start < text.size();) {
        const auto end = text.find("\n\n", start);
        found.push_back(text.substr(start, end - start));
        start = text.find_first_not_of('\n', end);
    }
    return found;
}

bool is_verbatim(std::string_view paragraph) {
    return paragraph.starts_with("  ");
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    for (auto start = text.find_first_not_of(" \n"); start < text.size();) {
        const auto end = text.find_first_of(" \n", start);
        const auto word = text.substr(start, end - start);
        if (lines.empty() || lines.back().size() + 1 + word.size() > width)
            lines.emplace_back(word);
        else
            lines.back().append(" ").append(word);
        start = text.find_first_not_of(" \n", end);
    }
    return lines;
}

std::vector<OptionGroup> grouped(const std::vector<OptionDefinition*>& options) {
    std::vector<OptionGroup> groups{{"Arguments", {}}, {"Options", {}}};
    for (const auto* option : options) {
        const auto heading = option->is_positional() ? "Arguments"
                             : option->group.empty() ? "Options"
                                                     : option->group;
        auto group = std::ranges::find(groups, heading, &OptionGroup::heading);
        if (group == groups.end()) group = groups.insert(group, {heading, {}});
        group->options.push_back(option);
    }
    std::erase_if(groups, [](const auto& group) { return group.options.empty(); });
    return groups;
}

}  // namespace qm::cli
