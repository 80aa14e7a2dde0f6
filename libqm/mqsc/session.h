#pragma once

#include <deque>
#include <set>

#include "libqm/mqsc/context.h"

namespace qm::mqsc {

struct Parsed;

/// Runs a script on a manager, many commands to a transaction. It holds no lock between calls.
class Session {
public:
    /// Throws Error (2059) if the manager is not running. It may be null if commands are only verified.
    Session(Manager* manager, Settings settings);

    /// Runs statements from the front of `waiting` and removes them: a bounded number, or in a dry run all.
    /// The work of each result is on disk. Check `failure` afterwards.
    std::vector<Result> run(std::deque<Statement>& waiting);
    /// Lets the channels act on what has changed. Call it when the input pauses, and at its end.
    void rest();

    /// Why the store could not be used. The session is then over, and no command without a result has run.
    [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }
    [[nodiscard]] const Totals& totals() const { return totals_; }
    /// The settings met that have no effect here.
    [[nodiscard]] const std::set<std::string>& inert() const { return inert_; }
    /// The stalled channels that the operator should know of.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    void run_batch(std::deque<Statement>& waiting);
    void run_command(Result& result);
    void perform(const Parsed& parsed, Result& result);

    Context context_;
    Totals totals_;
    std::set<std::string> inert_;
    std::optional<Error> failure_;
};

}  // namespace qm::mqsc
