#pragma once

namespace qm::mqsc {

/// How a script is run.
struct Settings {
    /// A command that finds its work done succeeds.
    bool idempotent = false;
    /// Runs the commands, and undoes them.
    bool dry_run = false;
    /// Checks the syntax, and runs nothing.
    bool verify_only = false;
    /// The manager is a scratch one, which shows what the commands would make.
    bool is_model = false;

    /// Whether commands may reach beyond the manager, to start a service's program or to ping.
    [[nodiscard]] bool reaches_out() const { return !dry_run && !is_model; }
};

}  // namespace qm::mqsc
