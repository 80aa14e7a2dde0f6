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
#include "libqm/base/text.h"

namespace qm::cli {
namespace {

namespace fs = std::filesystem;

bool runmqsc_succeeds(std::string manager, const fs::path& script, bool silently) {
    std::string program = fs::read_symlink("/proc/self/exe").replace_filename("runmqsc");
    std::string file_option = "-f" + script.string();
    const std::array<char*, 4> arguments{program.data(), file_option.data(), manager.data(), nullptr};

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

std::vector<fs::path> find_initial_scripts(const fs::path& path) {
    std::vector<fs::path> scripts;
    if (fs::is_directory(path)) {
        for (const auto& entry : fs::directory_iterator(path))
            if (to_upper(entry.path().extension().string()) == ".MQSC" &&
                !entry.path().filename().string().starts_with('.'))
                scripts.push_back(entry.path());
        std::ranges::sort(scripts);
    } else {
        scripts.push_back(path);
    }
    if (scripts.empty()) throw Error(Exit::usage, fmt::format("{} holds no .mqsc file", path.string()));
    for (const auto& script : scripts)
        if (::access(script.c_str(), R_OK) != 0)
            throw Error(Exit::usage,
                        fmt::format("cannot read {}: {}", script.string(), std::strerror(errno)));
    return scripts;
}

void run_initial_scripts(const std::string& manager, const std::vector<fs::path>& scripts, bool silently) {
    std::vector<std::string> failed;
    for (const auto& script : scripts)
        if (!runmqsc_succeeds(manager, script, silently)) failed.push_back(script);
    if (!failed.empty())
        throw Error(
            Exit::refused,
            fmt::format("{} was created, but commands failed in {}", manager, fmt::join(failed, ", ")),
            fmt::format("Correct them, and run: runmqsc --idempotent -f FILE {}", manager));
}

}  // namespace qm::cli
