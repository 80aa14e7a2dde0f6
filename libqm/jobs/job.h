#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "libqm/delivery/move.h"
#include "libqm/objects/lease.h"

// A reroute or a retry, as the operator sees it.

namespace qm {

/// How many jobs that have ended are remembered, and so can be undone.
inline constexpr std::uint64_t max_remembered_jobs = 100;

/// The values are stored. A job is `interrupted` if it is `running` and no process has it.
enum class JobState { running, waiting, interrupted, done, undone };

std::string_view to_string(JobState state);

struct Job {
    JobNumber number = 0;
    JobState state = JobState::running;
    std::string source;
    /// The address, if there is only one; else "original" or "sender".
    std::string destination;
    bool copy = false;
    bool is_retry = false;
    std::string user;
    Time started;
    Time ended;

    std::uint64_t selected = 0;
    /// Less any that were refused and went back.
    std::uint64_t moved = 0;
    std::uint64_t undone = 0;
    std::vector<UnmovedMessages> unmoved;
    /// While it waits: for what, and what the operator can do.
    std::string waiting_for;
    /// It is giving up what it has borrowed, to be undone.
    bool undoing = false;

    [[nodiscard]] std::string_view kind() const { return is_retry ? "retry" : "reroute"; }
    /// The command line that does `verb` to it: "qmdlq undo 7 -m QM1".
    [[nodiscard]] std::string command(std::string_view verb, std::string_view manager) const;
    /// The messages in `unmoved`.
    [[nodiscard]] std::uint64_t left() const;
    [[nodiscard]] bool has_ended() const { return state == JobState::done || state == JobState::undone; }
};

/// How many of the messages that a job moved were seen not to arrive.
struct Casualties {
    std::uint64_t dead_lettered = 0;
    /// Their report options asked for that.
    std::uint64_t discarded = 0;
};

struct JobReport {
    /// Its number is 0 if there was nothing to move, and so no job is kept.
    Job job;
    /// What stopped the job, or its confirmation.
    std::optional<Error> failure;
    Casualties casualties;
    /// It has published, and a subscriber's copy was dead-lettered. The manager's warnings say more.
    bool has_dead_copies = false;
};

/// How a command watches over a job.
struct Attendance {
    /// How long to wait for managers on other hosts. With it, the job also waits until messages that took a
    /// route in place are accepted, as `Connection::confirm` does.
    std::optional<Duration> patience;
    /// Called after each commit, with no lock held.
    std::function<void(const Job&)> progress;
    /// Asked between commits. True leaves the job interrupted.
    std::function<bool()> cancelled;
};

}  // namespace qm
