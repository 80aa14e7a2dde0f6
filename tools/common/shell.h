#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/queues/message.h"

// Running a command that the user gave. Nothing of a message is ever part of the command's text.

namespace qm::cli {

/// The status by which a command says that it is in trouble itself, and the message is not at fault.
inline constexpr int temporary_failure = 75;

struct ShellCommand {
    /// For /bin/sh.
    std::string text;
    /// $1 and so on.
    std::vector<std::string> arguments;
    /// NAME=VALUE. They replace every QM_MSG_ variable of this process.
    std::vector<std::string> variables;
    /// Its standard input, which is whole even if this process dies. With one, the end of its standard error
    /// is kept as it passes. Without, it shares both streams, as an editor must.
    std::optional<std::string_view> input;
    /// Keeps its standard output. The pipe is closed once it has written more than `longest_body`.
    bool keeps_output = false;
    /// A file descriptor that it inherits, under a number that no script uses.
    std::optional<int> inherited;
    /// After this long it is ended, with all that it has started: see `Watchdog`. It then runs in a process
    /// group of its own, so it cannot read the terminal. Ctrl-C is passed on to it.
    std::optional<Duration> timeout;
};

struct ShellResult {
    /// One of these is set if it failed.
    int exit_status = 0;
    int signal = 0;
    /// The time that it ran out of.
    std::optional<Duration> timed_out;
    std::string output;
    std::string last_errors;

    [[nodiscard]] bool succeeded() const { return exit_status == 0 && signal == 0 && !timed_out; }
    /// "exit status 3", "killed by signal 11" or "timed out after 30s".
    [[nodiscard]] std::string ending() const;
};

/// Waits for the command to end, even if `interrupted()`. Throws if it cannot be started.
ShellResult run_shell(const ShellCommand& command);

/// The QM_MSG_ variables that describe a message to a command.
std::vector<std::string> message_variables(const Message& message, std::string_view queue,
                                           std::string_view manager);

}  // namespace qm::cli
