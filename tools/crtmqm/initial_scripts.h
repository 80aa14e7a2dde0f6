#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace qm::cli {

/// The scripts that -ic names: a file, or a folder's *.mqsc files in name order. Throws Error (usage) if
/// there are none, or one cannot be read.
std::vector<std::filesystem::path> find_initial_scripts(const std::filesystem::path& path);

/// Runs each through the runmqsc beside this command, whose report is printed unless `silently`.
/// Throws Error at the end if there was any.
void run_initial_scripts(const std::string& manager, const std::vector<std::filesystem::path>& scripts,
                         bool silently);

}  // namespace qm::cli
