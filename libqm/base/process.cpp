#include "libqm/base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>
#include <thread>

#include "libqm/base/error.h"

namespace qm {
namespace {

std::string proc_text(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream{"/proc/" + path}.rdbuf();
    return text.str();
}

/// Empty if there is no such process, or it has ended and only waits to be collected.
std::string birth_of(std::int32_t pid) {
    // In proc(5)'s stat, the state follows the command's name, and the start time is 19 fields further on.
    constexpr std::size_t start_time = 19;
    const std::string stat = proc_text(fmt::format("{}/stat", pid));
    std::istringstream after_name{stat.substr(stat.rfind(')') + 1)};
    const std::vector<std::string> fields{std::istream_iterator<std::string>{after_name}, {}};
    if (fields.size() <= start_time || fields.front() == "Z") return {};
    return proc_text("sys/kernel/random/boot_id") + fields[start_time];
}

void append_stream_to(posix_spawn_file_actions_t& actions, int stream, const std::string& path) {
    // A named pipe that nobody reads must fail, and not hold up the caller.
    posix_spawn_file_actions_addopen(&actions, stream, path.empty() ? "/dev/null" : path.c_str(),
                                     O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK, 0600);
}

}  // namespace

Process Process::current() {
    return {::getpid(), birth_of(::getpid())};
}

bool Process::is_alive() const {
    return !birth.empty() && birth_of(pid) == birth;
}

void Process::terminate() const {
    if (pid > 1 && is_alive()) ::kill(-pid, SIGTERM);
}

bool Process::wait_for_end(Duration patience) const {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (is_alive()) {
        if (std::chrono::steady_clock::now() >= deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    return true;
}

Process launch(Program program) {
    std::vector<char*> arguments;
    arguments.reserve(program.arguments.size() + 1);
    for (std::string& argument : program.arguments) arguments.push_back(argument.data());
    arguments.push_back(nullptr);

    std::vector<char*> variables{program.variable.data()};
    const std::string replaced = program.variable.substr(0, program.variable.find('=') + 1);
    for (char** each = environ; *each != nullptr; ++each)
        if (!std::string_view{*each}.starts_with(replaced)) variables.push_back(*each);
    variables.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    append_stream_to(actions, STDOUT_FILENO, program.output);
    append_stream_to(actions, STDERR_FILENO, program.errors);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

    sigset_t every_signal;
    sigfillset(&every_signal);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &every_signal);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    const int failure =
        posix_spawnp(&child, arguments.front(), &actions, &attributes, arguments.data(), variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        throw Error{Reason::resource_problem,
                    fmt::format("cannot run {}: {}", program.arguments.front(), std::strerror(failure)),
                    "Check that the program exists, and that the files for its output can be written."};
    return {child, birth_of(child)};
}

}  // namespace qm
