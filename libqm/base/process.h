#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "storage/model/time.h"

namespace qm {

/// A process of this host, in a form that can be stored: no later one is taken for it, even with its number.
struct Process {
    std::int32_t pid = 0;
    /// The host's boot, and the moment in it at which the process began.
    std::string birth;

    static Process current();
    [[nodiscard]] bool is_alive() const;
    /// Sends SIGTERM to the process group that `launch` made for it, if it is alive.
    void terminate() const;
    /// Returns whether it has ended within `patience`.
    [[nodiscard]] bool wait_for_end(Duration patience) const;

    bool operator==(const Process&) const = default;

    static void fields(auto& field) {
        field(1, &Process::pid);
        field(2, &Process::birth);
    }
};

struct Program {
    /// The first is the program's path. No shell sees them.
    std::vector<std::string> arguments;
    /// NAME=VALUE, in addition to this process's variables.
    std::string variable;
    /// The files to which its output and errors are appended. Empty means none.
    std::string output;
    std::string errors;
};

/// Starts the program in a session of its own, with none of this process's files, and does not wait for it.
/// Throws Error (2102) if it cannot be started.
Process launch(Program program);

}  // namespace qm
