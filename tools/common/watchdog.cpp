#include "tools/common/watchdog.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

#include "libqm/base/text.h"

namespace qm::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto time_to_clean_up = 2s;

struct LiveProcess {
    pid_t parent = 0;
    pid_t group = 0;
};

std::map<pid_t, LiveProcess> live_processes() {
    std::map<pid_t, LiveProcess> found;
    std::error_code no_proc;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc", no_proc}) {
        const auto id = parse_integer(entry.path().filename().native());
        std::string line;
        if (!id || !std::getline(std::ifstream{entry.path() / "stat"}, line, '\0')) continue;
        // The name, in brackets, may hold anything.
        std::istringstream fields{line.substr(line.rfind(')') + 1)};
        char state = 'Z';
        if (LiveProcess process; fields >> state >> process.parent >> process.group && state != 'Z')
            found.emplace(*id, process);
    }
    return found;
}

/// Those of `known` that still live, the others in this process's group, and all their descendants.
std::set<pid_t> watched_processes(const std::set<pid_t>& known) {
    const auto processes = live_processes();
    const pid_t self = ::getpid();
    std::set<pid_t> watched;
    for (std::size_t before = SIZE_MAX; std::exchange(before, watched.size()) != watched.size();)
        for (const auto& [id, process] : processes)
            if (id != self &&
                (process.group == self || known.contains(id) || watched.contains(process.parent)))
                watched.insert(id);
    return watched;
}

/// The command, even if it has left the group. Its id may be another's by now, unless it is still the
/// worker's child.
std::set<pid_t> living_command(pid_t command, pid_t worker) {
    const auto processes = live_processes();
    const auto found = processes.find(command);
    if (found == processes.end() || found->second.parent != worker || ::getppid() != worker) return {};
    return {command};
}

void end_processes(std::set<pid_t> watched) {
    for (const pid_t id : watched) ::kill(id, SIGTERM);
    const auto last_chance = std::chrono::steady_clock::now() + time_to_clean_up;
    while (!watched.empty() && std::chrono::steady_clock::now() < last_chance) {
        std::this_thread::sleep_for(20ms);
        watched = watched_processes(watched);
    }
    for (const pid_t id : watched) ::kill(id, SIGKILL);
}

[[noreturn]] void keep_watch(std::chrono::steady_clock::time_point deadline, pid_t worker,
                             const std::atomic<pid_t>& command) noexcept {
    ::setpgid(0, 0);
    // It must hold neither the worker's locks nor its pipes.
    ::closefrom(0);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGTTIN, SIGTTOU})
        std::signal(number, SIG_IGN);
    std::this_thread::sleep_until(deadline);
    const std::set<pid_t> watched = watched_processes(living_command(command, worker));
    if (watched.empty()) ::_exit(0);
    end_processes(watched);
    ::kill(-::getpid(), SIGKILL);
    ::_exit(0);
}

[[noreturn]] void cannot_time_command() {
    throw std::system_error(errno, std::generic_category(), "cannot time the command");
}

/// The id of the latest command, in memory that this process shares with its watchdogs.
std::atomic<pid_t>& shared_command_id() {
    static auto* const id = [] {
        void* page =
            ::mmap(nullptr, sizeof(pid_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (page == MAP_FAILED) cannot_time_command();
        return new (page) std::atomic<pid_t>;
    }();
    return *id;
}

}  // namespace

Watchdog::Watchdog(Duration limit)
    : deadline_(std::chrono::steady_clock::now() + limit), command_(shared_command_id()) {
    const pid_t worker = ::getpid();
    command_ = 0;
    process_ = ::fork();
    if (process_ < 0) cannot_time_command();
    if (process_ == 0) keep_watch(deadline_, worker, command_);
    ::setpgid(process_, process_);
}

Watchdog::~Watchdog() {
    if (process_ > 0) dismiss();
}

bool Watchdog::dismiss() {
    const bool is_late = std::chrono::steady_clock::now() >= deadline_;
    if (!is_late) ::kill(process_, SIGKILL);
    int status = 0;
    while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    // This process may have been stopped, and so be late, while the command ended in time.
    return is_late && WIFSIGNALED(status);
}

}  // namespace qm::cli
