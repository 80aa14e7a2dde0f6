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
    /// Whether START and STOP SERVICE run their programs. They never do in a dry run.
    bool starts_programs = true;
};

}  // namespace qm::mqsc
