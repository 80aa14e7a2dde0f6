#include "libqm/dead_letters/attempts.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

namespace qm {
namespace {

/// Past this many, a message forgets rules that are not in the table at hand, the oldest first.
constexpr std::size_t max_remembered_rules = 32;
/// Keeps RETRYINT(0) from spinning.
constexpr Duration least_retry_interval = std::chrono::milliseconds{50};

}  // namespace

AttemptLedger::AttemptLedger(const RulesTable& table, const Address& input) : table_(table) {
    std::map<std::string_view, int> copies;
    for (const Rule& rule : table.rules) {
        const std::string key =
            fmt::format("{} {} {} {}", input.manager, input.queue, copies[rule.text]++, rule.text);
        fingerprints_.push_back(XXH3_64bits(key.data(), key.size()));
    }
}

Handling AttemptLedger::next(const Descriptor& descriptor, Time now, Time round_start) const {
    using enum Handling::Result;
    if (!descriptor.dead_letter) return {no_header};
    const std::vector<RuleAttempts>& attempts = descriptor.recovery.attempts;
    for (const Rule& rule : table_.rules) {
        if (!rule.matches(descriptor)) continue;
        if (rule.action == Rule::Action::ignore) return {ignored, &rule};
        const auto made = std::ranges::find(attempts, fingerprints_[index_of(rule)], &RuleAttempts::rule);
        if (made == attempts.end()) return {done, &rule, 1};
        if (made->count >= rule.attempts) continue;
        // An attempt in the future means that the clock has been set back.
        const bool is_due =
            made->latest > now ||
            (made->latest < round_start && made->latest + table_.retry_interval.after(made->count) <= now);
        return {is_due ? done : waiting, &rule, made->count + 1, due_after(*made)};
    }
    return {unmatched};
}

Time AttemptLedger::due_after(const RuleAttempts& made) const {
    return made.latest + std::max(table_.retry_interval.after(made.count), least_retry_interval);
}

void AttemptLedger::record(Descriptor& descriptor, const Rule& rule, std::uint32_t attempt, Time now) const {
    std::vector<RuleAttempts>& attempts = descriptor.recovery.attempts;
    const std::uint64_t fingerprint = fingerprints_[index_of(rule)];
    std::erase_if(attempts, [&](const RuleAttempts& made) { return made.rule == fingerprint; });
    attempts.push_back({fingerprint, attempt, now});
    if (attempts.size() <= max_remembered_rules) return;
    const auto stale = std::ranges::find_if(attempts, [&](const RuleAttempts& made) {
        return std::ranges::find(fingerprints_, made.rule) == fingerprints_.end();
    });
    if (stale != attempts.end()) attempts.erase(stale);
}

std::size_t AttemptLedger::index_of(const Rule& rule) const {
    return static_cast<std::size_t>(&rule - table_.rules.data());
}

}  // namespace qm
