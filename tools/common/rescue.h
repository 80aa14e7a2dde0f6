#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "libqm/formats/unstored_input.h"

// Telling the user of a failed put how to put what it has saved.

namespace qm::cli {

/// The words after the command's name.
std::vector<std::string> arguments_of(char** argv);
/// The shell line that runs this command with these arguments, on the same home and manager.
std::string command_line_of(std::span<const std::string> arguments);

/// Runs `rescue`, and reports it if that fails too.
void attempt_rescue(const std::function<void()>& rescue);

}  // namespace qm::cli
