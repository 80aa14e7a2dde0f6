#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "tests/faults/world.h"

namespace qm::faults {

using Names = std::vector<std::string>;
/// From one manager to another.
using Hop = std::pair<std::string, std::string>;
/// The end of a journey that a cluster chooses.
inline constexpr const char* any_member = "any member";

/// What users were told of each message, and what follows from it.
class Ledger {
public:
    int offer(const Hop& prediction) {
        entries_.push_back({prediction});
        return static_cast<int>(entries_.size()) - 1;
    }
    void confirm(int number) { entries_.at(number).confirmed = true; }
    /// The message may fall behind others: it is retried or rerouted, or a cluster may give it to another
    /// member.
    void detour(int number) { entries_.at(number).detoured = true; }
    void allow_at(int number, const std::string& manager) {
        entries_.at(number).other_ends.push_back(manager);
    }

    /// A consumer has read it. Until `remove`, it may come again.
    void see(int number, const std::string& manager) {
        Entry& entry = entries_.at(number);
        require(!entry.removed, fmt::format("message {} came twice", number));
        require(manager == entry.prediction.second || entry.prediction.second == any_member ||
                    std::ranges::count(entry.other_ends, manager) > 0,
                fmt::format("message {} came to {}", number, manager));
        if (std::exchange(entry.seen, true) || entry.detoured) return;
        const int previous = std::exchange(last_seen_[{entry.prediction, manager}], number);
        require(previous <= number, fmt::format("message {} came after {}", number, previous));
    }
    void remove(int number) { entries_.at(number).removed = true; }

    /// Returns how many were confirmed.
    [[nodiscard]] int require_all_seen() const {
        int confirmed = 0;
        for (std::size_t number = 0; number < entries_.size(); ++number) {
            require(entries_[number].seen || !entries_[number].confirmed,
                    fmt::format("message {} is lost", number));
            confirmed += entries_[number].confirmed ? 1 : 0;
        }
        return confirmed;
    }

private:
    struct Entry {
        Hop prediction;
        Names other_ends;
        bool confirmed = false, detoured = false, seen = false, removed = false;
    };

    std::vector<Entry> entries_;
    /// By journey, and by the manager at which it ended.
    std::map<std::pair<Hop, std::string>, int> last_seen_;
};

}  // namespace qm::faults
