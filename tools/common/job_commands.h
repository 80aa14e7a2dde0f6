#pragma once

#include <optional>
#include <string>

#include "libqm/reroute/job.h"
#include "tools/common/manager_option.h"
#include "tools/common/progress.h"
#include "tools/common/terminal.h"

namespace qm::cli {

/// The subcommands jobs, resume, undo and ids, which qmreroute and qmdlq share, and the options with which a
/// job is attended. It must outlive the parse.
class JobCommands {
public:
    explicit JobCommands(const ManagerOption& manager) : manager_(manager) {}

    void add_to(Command& command);
    void add_json_to(Command& command) { command.flag("--json", json_, "Print JSON, one object to a line"); }
    void add_confirm_to(Command& command);
    [[nodiscard]] bool json() const { return json_; }

    /// Shows progress, and stops at Ctrl-C.
    [[nodiscard]] Attendance attend(Progress& bar) const;
    /// Tells what became of the job, and returns the exit status.
    [[nodiscard]] int conclude(const JobReport& report, const Manager& manager) const;

private:
    [[nodiscard]] JobNumber job_number() const;
    [[nodiscard]] int resume() const;
    [[nodiscard]] int undo() const;
    [[nodiscard]] int show_jobs() const;
    [[nodiscard]] int show_ids() const;

    const ManagerOption& manager_;
    Confirmation confirmation_;
    std::string job_, destination_, former_destination_;
    std::optional<Duration> patience_;
    bool json_ = false;
};

}  // namespace qm::cli
