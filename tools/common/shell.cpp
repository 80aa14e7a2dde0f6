#include "tools/common/shell.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <system_error>
#include <utility>

#include "libqm/base/text.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/watchdog.h"

namespace qm::cli {
namespace {

constexpr std::size_t max_error_bytes = 512;
/// How soon the command's end is noticed when something that it started keeps its streams open.
constexpr int straggler_poll_ms = 50;
/// A script can name only the descriptors up to 9, and bash hands out those from 10 up and from 63 down.
constexpr int inherited_descriptor = 40;

[[noreturn]] void cannot_run_command(int error) {
    throw std::system_error(error, std::generic_category(), "cannot run the command");
}

/// A file descriptor, or -1.
class OwnedDescriptor {
public:
    OwnedDescriptor() = default;
    OwnedDescriptor(const OwnedDescriptor&) = delete;
    OwnedDescriptor& operator=(const OwnedDescriptor&) = delete;
    ~OwnedDescriptor() { reset(); }

    [[nodiscard]] int get() const { return number_; }
    void reset(int number = -1) {
        if (const int old = std::exchange(number_, number); old >= 0) ::close(old);
    }

private:
    int number_ = -1;
};

/// One of the command's output streams.
struct ChildPipe {
    void open() {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC) != 0) cannot_run_command(errno);
        ours.reset(ends[0]);
        theirs.reset(ends[1]);
    }

    OwnedDescriptor ours;
    OwnedDescriptor theirs;
};

std::vector<char*> null_terminated(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

class ChildShell {
public:
    explicit ChildShell(const ShellCommand& command) : timeout_(command.timeout) {
        // With SIGCHLD ignored, as a parent may leave it, the exit status would be lost.
        std::signal(SIGCHLD, SIG_DFL);
        if (timeout_) watchdog_.emplace(*timeout_);
        started_ = std::chrono::steady_clock::now();
        if (command.input) {
            input_.reset(::memfd_create("message", MFD_CLOEXEC));
            if (input_.get() < 0) cannot_run_command(errno);
            if (!write_fully(input_.get(), *command.input).empty()) cannot_run_command(errno);
            ::lseek(input_.get(), 0, SEEK_SET);
            errors_.open();
        }
        if (command.keeps_output) output_.open();
        start(command);
        errors_.theirs.reset();
        output_.theirs.reset();
    }

    ShellResult finish() && {
        while (is_heard() && !has_ended(WNOHANG)) listen(straggler_poll_ms);
        // What it wrote before it ended fits in its pipes. Anything beyond that is a straggler's.
        for (int reads = 0; reads < 32 && is_heard() && listen(0);) ++reads;
        while (!has_ended(0)) {
        }
        if (result_.succeeded()) hear_out();
        if (watchdog_ && watchdog_->dismiss()) result_.timed_out = timeout_;
        return std::move(result_);
    }

private:
    void start(const ShellCommand& command) {
        std::vector<std::string> words{"sh", "-c", command.text, "sh"};
        words.insert(words.end(), command.arguments.begin(), command.arguments.end());
        std::vector<std::string> variables = command.variables;
        for (char** variable = environ; *variable != nullptr; ++variable)
            if (!std::string_view{*variable}.starts_with("QM_MSG_")) variables.emplace_back(*variable);

        posix_spawn_file_actions_t streams;
        ::posix_spawn_file_actions_init(&streams);
        const std::array replacements{input_.get(), output_.theirs.get(), errors_.theirs.get()};
        for (int stream = 0; const int replacement : replacements) {
            if (replacement >= 0) ::posix_spawn_file_actions_adddup2(&streams, replacement, stream);
            ++stream;
        }
        if (command.inherited)
            ::posix_spawn_file_actions_adddup2(&streams, *command.inherited, inherited_descriptor);
        // The command must not inherit the signals that this process ignores.
        posix_spawnattr_t attributes;
        sigset_t ignored;
        ::sigemptyset(&ignored);
        ::sigaddset(&ignored, SIGPIPE);
        ::sigaddset(&ignored, SIGXFSZ);
        ::posix_spawnattr_init(&attributes);
        ::posix_spawnattr_setsigdefault(&attributes, &ignored);
        if (watchdog_) ::posix_spawnattr_setpgroup(&attributes, watchdog_->group());
        ::posix_spawnattr_setflags(&attributes,
                                   POSIX_SPAWN_SETSIGDEF | (watchdog_ ? POSIX_SPAWN_SETPGROUP : 0));
        const int error = ::posix_spawn(&process_, "/bin/sh", &streams, &attributes,
                                        null_terminated(words).data(), null_terminated(variables).data());
        ::posix_spawnattr_destroy(&attributes);
        ::posix_spawn_file_actions_destroy(&streams);
        if (error != 0) cannot_run_command(error);
        if (watchdog_) watchdog_->watch(process_);
    }

    /// The output is not whole until all that the command started has closed it, as in `tee >(filter)`.
    void hear_out() {
        while (output_.ours.get() >= 0 && result_.signal == 0) {
            if (timeout_ && std::chrono::steady_clock::now() - started_ > *timeout_) {
                result_.timed_out = timeout_;
                return;
            }
            listen(straggler_poll_ms);
            if (interrupting_signal() == SIGINT) result_.signal = SIGINT;
        }
    }

    [[nodiscard]] bool is_heard() const { return errors_.ours.get() >= 0 || output_.ours.get() >= 0; }

    bool has_ended(int options) {
        if (process_ == 0) return true;
        if (watchdog_ && interrupting_signal() == SIGINT && !std::exchange(passed_on_interrupt_, true))
            ::kill(-watchdog_->group(), SIGINT);
        int status = 0;
        const pid_t ended = ::waitpid(process_, &status, options);
        if (ended < 0 && errno != EINTR) cannot_run_command(errno);
        if (ended <= 0) return false;
        process_ = 0;
        result_.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        result_.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        return true;
    }

    /// Returns false if the command had nothing to say.
    bool listen(int patience_ms) {
        std::array<pollfd, 2> pipes{{{errors_.ours.get(), POLLIN, 0}, {output_.ours.get(), POLLIN, 0}}};
        if (::poll(pipes.data(), pipes.size(), patience_ms) == 0) return false;
        if (pipes[0].revents != 0) {
            const std::string_view bytes = read_from(errors_);
            write_fully(STDERR_FILENO, bytes);
            std::string& kept = result_.last_errors += bytes;
            kept.erase(0, kept.size() - std::min(kept.size(), max_error_bytes));
        }
        if (pipes[1].revents != 0) {
            result_.output += read_from(output_);
            if (result_.output.size() > longest_body) output_.ours.reset();
        }
        return true;
    }

    std::string_view read_from(ChildPipe& pipe) {
        const ssize_t length = ::read(pipe.ours.get(), buffer_.data(), buffer_.size());
        if (length < 0 && errno != EINTR) cannot_run_command(errno);
        if (length == 0) pipe.ours.reset();
        return {buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
    }

    std::optional<Duration> timeout_;
    std::chrono::steady_clock::time_point started_;
    std::optional<Watchdog> watchdog_;
    bool passed_on_interrupt_ = false;
    OwnedDescriptor input_;
    ChildPipe output_;
    ChildPipe errors_;
    pid_t process_ = 0;
    ShellResult result_;
    std::array<char, 64 << 10> buffer_{};
};

}  // namespace

std::string ShellResult::ending() const {
    if (timed_out) return "timed out after " + to_string(*timed_out);
    return signal != 0 ? fmt::format("killed by signal {}", signal)
                       : fmt::format("exit status {}", exit_status);
}

ShellResult run_shell(const ShellCommand& command) {
    flush();
    return ChildShell{command}.finish();
}

}  // namespace qm::cli
