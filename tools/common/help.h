#pragma once

#include <string>
#include <vector>

#include "tools/common/definition.h"

namespace qm::cli {

/// What --help prints.
std::string help_text(CommandDefinition& command);

// The pieces that the help shares with the manual page.

/// What follows the command's name in its usage line: "[OPTION]... QUEUE [QMGR]".
std::string synopsis(CommandDefinition& command);
/// What stands for an option's value, or for a positional argument. Empty for a flag.
std::string value_label(const OptionDefinition& option);
/// An option's help, with its choices where nothing else shows them.
std::string explanation(const OptionDefinition& option);
/// The parts of `text` between empty lines, each with its line breaks.
std::vector<std::string_view> paragraphs(std::string_view text);
/// Whether a paragraph is indented, and so keeps its layout.
bool is_verbatim(std::string_view paragraph);
/// The words of `text` in lines of at most `width`, unless one word is longer.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

struct OptionGroup {
    std::string_view heading;
    std::vector<const OptionDefinition*> options;
};
/// The options under their headings. Positional arguments come first, under "Arguments".
std::vector<OptionGroup> grouped(const std::vector<OptionDefinition*>& options);

}  // namespace qm::cli
