#pragma once

#include <string>

#include "tools/common/definition.h"

namespace qm::cli {

/// What `COMMAND --manual` prints: the command's page, with its subcommands, in man(7) format.
std::string manual_page(CommandDefinition& root);

}  // namespace qm::cli
