#include "tools/crtmqm/initial_scripts.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"

namespace qm::cli {
namespace {

namespace fs = std::filesystem;

bool runmqsc_succeeds(std::vector<std::string> words, bool silently) {
    std::string program = fs::read_symlink("/proc/self/exe").replace_filename("runmqsc");
    std::vector<char*> arguments{program.data()};
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    // With SIGCHLD ignored, as a parent may leave it, the child's exit status would be lost.
    std::signal(SIGCHLD, SIG_DFL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (silently) posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    const int failure = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot run " + program);

    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

std::vector<fs::path> find_initial_files(const fs::path& path, std::string_view extension) {
    if (path.empty()) return {};
    std::vector<fs::path> files;
    if (fs::is_directory(path)) {
        for (const auto& entry : fs::directory_iterator(path))
            if (to_lower(entry.path().extension().string()) == extension &&
                !entry.path().filename().string().starts_with('.'))
                files.push_back(entry.path());
        std::ranges::sort(files);
    } else {
        files.push_back(path);
    }
    for (const auto& file : files)
        if (::access(file.c_str(), R_OK) != 0)
            throw Error(Exit::usage, fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
    return files;
}

void run_initial_scripts(const std::string& manager, const std::vector<fs::path>& scripts,
                         const Inserts& inserts, bool silently) {
    std::vector<std::string> options{manager};
    for (const auto& [name, value] : inserts) options.push_back(fmt::format("--insert={}={}", name, value));
    std::vector<std::string> failed;
    std::string cure = "Correct the lines that are named above, and run:";
    for (const auto& script : scripts) {
        std::vector<std::string> words = options;
        words.push_back("-f" + script.string());
        if (runmqsc_succeeds(words, silently)) continue;
        cure += failed.empty() ? " runmqsc --idempotent" : "; runmqsc --idempotent";
        for (const std::string& word : words) cure += " " + shell_quoted(word);
        failed.push_back(script);
    }
    if (!failed.empty())
        throw Error(
            Exit::refused,
            fmt::format("{} was created, but commands failed in {}", manager, fmt::join(failed, ", ")), cure);
}

}  // namespace qm::cli
