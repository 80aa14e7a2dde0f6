#pragma once

#include <optional>

#include "libqm/channels/forward.h"
#include "tools/common/command.h"

namespace qm::cli {

/// Shows the stalls and dead letters in a report as warnings.
void warn_about(const ForwardReport& report);

/// For a job that forwards many times, to which one stall is news only once.
class NewWarnings {
public:
    /// The warnings of `shown` are not news.
    explicit NewWarnings(const ForwardReport& shown = {}) : last_(shown.warnings()) {}
    /// Shows those that the last report did not have.
    void warn_about(const ForwardReport& report);

private:
    std::vector<std::string> last_;
};

/// What a command does once it may have left messages on transmission queues. It must outlive the parse.
class Forwarding {
public:
    /// Adds --no-forward and --confirm.
    void add_to(Command& command);

    /// Runs the channels and warns of trouble. With --confirm, throws Error unless the messages were
    /// accepted.
    void run(Manager& manager) const;
    /// For the middle of a job, or after its failure. With --confirm it leaves the channels to `run`, which
    /// must see all that happens to the messages.
    void run_meanwhile(Manager& manager) const;
    /// For a job that a full transmission queue holds up: runs the channels, even with --confirm.
    void make_room(Manager& manager) const;

private:
    bool skipped_ = false;
    std::optional<Duration> patience_;
    mutable NewWarnings warnings_;
};

}  // namespace qm::cli
