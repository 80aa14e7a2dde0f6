#pragma once

#include <memory>

#include "libqm/dead_letters/rules.h"
#include "libqm/delivery/move.h"
#include "storage/model/batch.h"

namespace qm {

/// What the handler did with some messages.
struct Handling {
    enum class Result {
        done,       ///< The rule's action was carried out.
        refused,    ///< The attempt failed, and they stay.
        waiting,    ///< The rule's next attempt is not yet due.
        ignored,    ///< By a rule that says so.
        unmatched,  ///< No rule matches, or all that do are used up.
        no_header,
    };

    Result result = Result::unmatched;
    /// Null for the last two results.
    const Rule* rule = nullptr;
    /// The number of this attempt, or of the one that they wait for.
    std::uint32_t attempt = 0;
    /// When that is due.
    Time due;
    /// Blank unless they were sent somewhere, or would have been.
    Address target;
    std::optional<Error> refusal;
};

/// The totals of one round.
struct HandlerReport {
    struct Count {
        std::uint64_t done = 0;
        std::uint64_t refused = 0;
        /// The first of the refusals.
        std::optional<Error> refusal;
    };

    /// One for each rule of the table.
    std::vector<Count> rules;
    /// What the round has left on the queue.
    std::uint64_t waiting = 0;
    std::uint64_t ignored = 0;
    std::uint64_t unmatched = 0;
    std::uint64_t no_header = 0;
};

struct HandlerOptions {
    /// Empty for the manager's DEADQ.
    std::string queue;
    /// Tells what a round would try first for each message, and changes nothing.
    bool dry_run = false;
    /// Hears of each attempt once it is committed, and in a dry run of every batch. It gets no bodies.
    std::function<void(const storage::Batch&, const Handling&)> log;
    Pace pace;
};

/// Applies a rules table to a dead-letter queue. A message's attempts are stored with it, in the transaction
/// that makes them, so any number of handlers may start, overlap and die.
class Handler {
public:
    /// The table must have no faults. Throws Error if the queue cannot be read.
    Handler(Manager& manager, const RulesTable& table, HandlerOptions options);
    ~Handler();

    [[nodiscard]] const std::string& queue() const;
    /// Does all that is due for the messages that are there now, and never sleeps. No rule is tried twice for
    /// one message.
    HandlerReport round();
    /// Waits until another round has work. Returns false instead if it is cancelled, or if no attempt is
    /// outstanding and the table's WAIT has run out.
    bool wait_for_work();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace qm
