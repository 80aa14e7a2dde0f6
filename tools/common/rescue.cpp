#include "tools/common/rescue.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>

#include "libqm/base/names.h"
#include "tools/common/output.h"

namespace qm::cli {

std::vector<std::string> arguments_of(char** argv) {
    std::vector<std::string> words;
    while (*argv != nullptr && *++argv != nullptr) words.emplace_back(*argv);
    return words;
}

std::string command_line_of(std::span<const std::string> arguments) {
    std::string line;
    for (const char* variable : {"QM_HOME", "QM_NAME"})
        if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
            line += fmt::format("{}={} ", variable, shell_quoted(value));
    line += program_invocation_short_name;
    for (const std::string& argument : arguments) line += " " + shell_quoted(argument);
    return line;
}

void attempt_rescue(const std::function<void()>& rescue) {
    try {
        rescue();
    } catch (const std::exception&) {
        note(fmt::format("what was read and not stored is lost, as it cannot be saved: {}",
                         current_error().what()));
    }
}

}  // namespace qm::cli
