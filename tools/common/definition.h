#pragma once

#include <functional>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/command.h"

// What a Command was told about itself. The parser, the help, the manual page and completion all read this.

namespace qm::cli {

struct OptionDefinition {
    /// As they are typed: "-n" and "--count", or a positional argument's "QUEUE".
    std::vector<std::string_view> names;
    std::string_view placeholder;
    std::string_view help;
    std::string_view group;
    /// Gets each value. A flag's is empty.
    std::function<void(const std::string&)> take;
    bool is_flag = false;
    bool repeatable = false;
    bool required = false;
    bool may_be_empty = false;
    bool takes_signed_words = false;
    bool takes_several = false;
    bool may_be_last_argument = false;
    Completion completion = Completion::nothing;
    std::vector<std::string> choices;
    std::vector<const OptionDefinition*> excluded;
    bool given = false;
    Option handle{*this};

    [[nodiscard]] bool is_positional() const { return !names.front().starts_with('-'); }
    /// The name by which messages call it.
    [[nodiscard]] std::string_view name() const { return names.back(); }
    [[nodiscard]] bool is_called(std::string_view word) const;
};

struct Example {
    std::string_view what;
    std::string_view command_line;
};

struct ExitStatus {
    int status;
    std::string_view meaning;
};

struct CommandDefinition {
    std::string_view name;
    std::string_view summary;
    std::string_view description;
    std::vector<Example> examples;
    std::vector<ExitStatus> exits;
    std::string_view current_group;
    int usage_status = status(Exit::usage);
    std::list<OptionDefinition> options;
    std::list<Command> subcommands;
    CommandDefinition* parent = nullptr;
    Command::Action action;

    /// "qmreroute template save"
    [[nodiscard]] std::string full_name() const;
    /// Its options with dashes, and then those of the commands above it.
    [[nodiscard]] std::vector<OptionDefinition*> named_options();
    [[nodiscard]] std::vector<OptionDefinition*> positionals();
    /// Each is null if `word` names none.
    [[nodiscard]] OptionDefinition* find_option(std::string_view word);
    [[nodiscard]] CommandDefinition* find_subcommand(std::string_view word);
};

}  // namespace qm::cli
