#pragma once

#include "libqm/dead_letters/handler.h"

namespace qm {

/// Which rule a message has come to, by the attempts that its descriptor records.
class AttemptLedger {
public:
    /// Attempts count apart for each queue and manager, so a message that one handler forwards to another
    /// starts afresh there, and goes on where it left off if it comes back.
    AttemptLedger(const RulesTable& table, const Address& input);

    /// The result is `done` where the rule is due. An attempt made since `round_start` is not repeated.
    [[nodiscard]] Handling next(const Descriptor& descriptor, Time now, Time round_start) const;
    [[nodiscard]] Time due_after(const RuleAttempts& made) const;
    /// Stores `attempt` as the number of times that the rule has been tried.
    void record(Descriptor& descriptor, const Rule& rule, std::uint32_t attempt, Time now) const;
    [[nodiscard]] std::size_t index_of(const Rule& rule) const;

private:
    const RulesTable& table_;
    /// One for each rule.
    std::vector<std::uint64_t> fingerprints_;
};

}  // namespace qm
