#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libqm/base/inserts.h"

namespace qm::cli {

/// What -ic or -ii names: a file, or a folder's files with the extension, in name order. An empty path names
/// none. Throws Error (usage) if one cannot be read.
std::vector<std::filesystem::path> find_initial_files(const std::filesystem::path& path,
                                                      std::string_view extension);

/// Runs each through the runmqsc beside this command, whose report is printed unless `silently`.
/// Throws Error at the end if there was any.
void run_initial_scripts(const std::string& manager, const std::vector<std::filesystem::path>& scripts,
                         const Inserts& inserts, bool silently);

}  // namespace qm::cli
