#pragma once

#include <optional>

#include "libqm/channels/rounds.h"
#include "libqm/manager/manager.h"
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

/// For a process that stays: warns of the news in each round, and goes on until it is interrupted.
std::function<bool(const ForwardReport&)> warn_until_interrupted(const ForwardReport& shown = {});

/// The options of a command that may put messages on transmission queues. It must outlive the parse.
class Forwarding {
public:
    /// Adds --no-forward and --confirm.
    void add_to(Command& command);

    /// Call it before anything is put.
    void apply_to(Manager& manager) const;
    [[nodiscard]] bool confirms() const { return patience_.has_value(); }
    /// With --confirm, throws Error unless the next managers accept what was put.
    void confirm(Manager& manager) const;

private:
    bool skipped_ = false;
    std::optional<Duration> patience_;
};

}  // namespace qm::cli
