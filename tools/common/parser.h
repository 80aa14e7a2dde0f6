#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/common/definition.h"

namespace qm::cli {

/// A command line, with its subcommand found and IBM's spellings put into forms that CLI11 reads.
struct CommandLine {
    enum class Request { action, help, version, manual, completions };

    CommandLine(CommandDefinition& root, std::span<const std::string> arguments);

    /// Checks the words against the command, and gives each option its values. Throws Error (usage).
    void apply() const;

    CommandDefinition* command;
    Request request = Request::action;
    std::vector<std::string> words;
    /// Positional arguments that could be mistaken for options.
    std::vector<std::string> operands;
    /// The last word, if it is an option that needs a value.
    std::string lacks_value;
};

}  // namespace qm::cli
