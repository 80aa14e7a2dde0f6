#include "tools/common/definition.h"

#include <algorithm>

namespace qm::cli {

bool OptionDefinition::is_called(std::string_view word) const {
    return std::ranges::find(names, word) != names.end();
}

std::string CommandDefinition::full_name() const {
    return parent ? parent->full_name().append(" ").append(name) : std::string(name);
}

std::vector<OptionDefinition*> CommandDefinition::named_options() {
    std::vector<OptionDefinition*> found;
    for (auto* command = this; command; command = command->parent)
        for (auto& option : command->options)
            if (!option.is_positional()) found.push_back(&option);
    return found;
}

std::vector<OptionDefinition*> CommandDefinition::positionals() {
    std::vector<OptionDefinition*> found;
    for (auto& option : options)
        if (option.is_positional()) found.push_back(&option);
    return found;
}

OptionDefinition* CommandDefinition::find_option(std::string_view word) {
    for (auto& option : options)
        if (!option.is_positional() && option.is_called(word)) return &option;
    return parent ? parent->find_option(word) : nullptr;
}

CommandDefinition* CommandDefinition::find_subcommand(std::string_view word) {
    for (auto& subcommand : subcommands)
        if (subcommand.definition().name == word) return &subcommand.definition();
    return nullptr;
}

}  // namespace qm::cli
