#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "libqm/base/reason.h"
#include "libqm/queues/message.h"

namespace qm {

/// Which messages a command works on. Every part that is set must match.
struct Selection {
    /// Places among the queue's messages, counted from 1, both ends included.
    struct Range {
        std::uint64_t first = 1;
        std::uint64_t last = UINT64_MAX;
    };

    /// Any of these ids, which may be short. An empty list selects nothing.
    std::optional<std::vector<MessageId>> ids;
    std::optional<MessageId> correl_id;
    /// Bytes that the body holds, all of them.
    std::vector<std::string> contains;
    /// Perl-compatible regular expressions that the body matches, all of them.
    std::vector<std::string> match;
    /// Properties with these names, and these values as text.
    std::vector<Property> properties;
    /// Selectors that are true of the message, all of them.
    std::vector<std::string> where;
    SelectorTyping typing = SelectorTyping::loose;
    std::optional<Duration> older_than;
    std::optional<Duration> newer_than;
    std::optional<Time> before;
    std::optional<Time> since;
    /// Those four go by when a message last failed, and not by when it was put.
    bool ages_from_failure = false;
    /// Any of these, as the dead-letter header's reason or the last refusal's.
    std::vector<Reason> reasons;
    /// Any of these, in the dead-letter or transmission header. They may hold * and ?, and a blank manager
    /// matches any.
    std::vector<Address> destinations;
    std::optional<Range> range;
    /// At most this many.
    std::optional<std::uint64_t> limit;
    /// Tests of a command's own. The first is asked once per batch, the second once per message.
    std::function<bool(const Descriptor&)> descriptor_test;
    std::function<bool(const Message&)> message_test;

    /// Whether anything but `limit` is set.
    [[nodiscard]] bool filters() const;
};

}  // namespace qm
