#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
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

    /// It asks for every kind of report, and so may expire in place of being seen.
    void expect_reports(int number) { entries_.at(number).reported = true; }
    void delay(int number, Time due) {
        detour(number);
        entries_.at(number).due = due;
    }
    /// How often it had been dead-lettered when a consumer read it.
    void note_failures(int number, std::optional<int> count) { entries_.at(number).failures = count; }
    void see_report(int number, int feedback, const std::string& manager) {
        Entry& entry = entries_.at(number);
        require(entry.reported && manager == entry.prediction.first,
                fmt::format("a report on {} came to {}", number, manager));
        ++(feedback == 258   ? entry.expiries
           : feedback == 259 ? entry.arrivals
           : feedback == 260 ? entry.deliveries
                             : entry.exceptions);
    }

    void see_reply(int number, const std::string& manager) {
        Entry& entry = entries_.at(number);
        require(manager == entry.prediction.first, fmt::format("a reply to {} came to {}", number, manager));
        ++entry.replies;
    }

    /// What a consumer does in the commit that removes a message.
    enum class Use { nothing, reply };

    /// A consumer has read it. Until `remove`, it may come again.
    void see(int number, const std::string& manager, Use use) {
        Entry& entry = entries_.at(number);
        entry.last_use = use;
        // A backout ends the delay, even if the clock then goes back.
        require(entry.seen || entry.due <= storage::system().now(),
                fmt::format("message {} came early", number));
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
            if (entries_[number].reported) require_reports(entries_[number], number);
            require(entries_[number].seen || entries_[number].expiries > 0 || !entries_[number].confirmed,
                    fmt::format("message {} is lost", number));
            require_reply(entries_[number], number);
            confirmed += entries_[number].confirmed ? 1 : 0;
        }
        return confirmed;
    }

private:
    struct Entry {
        Hop prediction;
        Names other_ends;
        bool confirmed = false, detoured = false, seen = false, removed = false, reported = false;
        Time due;
        Use last_use = Use::nothing;
        /// A program that uses the MQI is not told.
        std::optional<int> failures;
        /// The reports that came.
        int arrivals = 0, deliveries = 0, expiries = 0, exceptions = 0;
        int replies = 0;
    };

    /// The last consumer to read it has removed it, unless it expired.
    static void require_reply(const Entry& entry, std::size_t number) {
        require(entry.replies == (entry.last_use == Use::reply && entry.expiries == 0 ? 1 : 0),
                fmt::format("message {} has {} replies", number, entry.replies));
    }

    /// Each thing that happened to the message was reported once.
    static void require_reports(const Entry& entry, std::size_t number) {
        const int failures = entry.failures.value_or(entry.exceptions);
        const int endings = entry.deliveries + entry.expiries;
        const bool sound =
            entry.seen ? entry.arrivals == 1 && endings == 1 && entry.exceptions >= failures &&
                             (entry.expiries == 1 || entry.exceptions == failures) &&
                             (!entry.removed || entry.deliveries == 1)
                       : entry.arrivals <= entry.expiries && entry.deliveries == 0 && entry.expiries <= 1;
        require(sound, fmt::format("message {}, with {} failures, has reports of {} arrivals, {} deliveries, "
                                   "{} expiries and {} exceptions",
                                   number, failures, entry.arrivals, entry.deliveries, entry.expiries,
                                   entry.exceptions));
    }

    std::vector<Entry> entries_;
    /// By journey, and by the manager at which it ended.
    std::map<std::pair<Hop, std::string>, int> last_seen_;
};

}  // namespace qm::faults
