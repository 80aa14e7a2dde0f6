#pragma once

#include <span>
#include <string>

#include "tools/common/definition.h"

namespace qm::cli {

/// Answers `COMMAND --complete INDEX WORD...`, which the scripts in completions/ run. The words are the
/// command's arguments, unquoted, and the one at INDEX (from 0) is being typed.
///
/// The first line printed is "files", "folders" or "words". After "words", each line is a whole word that
/// could stand there, and perhaps a tab and a description. No line holds any other control character.
void print_completions(CommandDefinition& root, std::span<const std::string> request);

}  // namespace qm::cli
