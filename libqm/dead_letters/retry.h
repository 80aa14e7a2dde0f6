#pragma once

#include "libqm/dead_letters/failed_messages.h"
#include "libqm/delivery/move.h"

namespace qm {

struct RetryOptions {
    /// Sends every message here, whatever its header and the redirects say.
    std::optional<Address> to;
    /// For a plan: the target of a redirect that is yet to be stored, and that applies to all the messages.
    std::optional<Address> assumed_redirect;
    /// Leaves the messages that have been retried this many times.
    std::uint32_t max_retries = UINT32_MAX;
    Pace pace;
};

/// Selected messages that a retry does not try.
struct Untried {
    std::uint64_t out_of_retries = 0;
    std::uint64_t without_header = 0;
};

struct RetryTally : MoveTally {
    Untried untried;
};

/// Sends each unresolved message to its destination, or to the target of that destination's redirect, with
/// its id and descriptor and without its header. One that is refused stays, notes why, and holds up no other.
/// Throws Error if `options.to` leads nowhere.
RetryTally retry(const FailedMessages& messages, const RetryOptions& options);

/// The way that a retry would send some messages.
struct RetryRoute {
    /// In the headers. Blank for messages without one, and for all past `MoveTally::max_destinations`.
    Address destination;
    /// The redirect and the definitions on the way, in words.
    std::vector<std::string> steps;
    /// Where they would end, as far as this manager knows.
    Address target;
    std::uint64_t accepted = 0;
    std::uint64_t refused = 0;
    /// Why the first of those would be.
    std::optional<Error> refusal;
};

struct RetryPlan {
    std::vector<RetryRoute> routes;
    Untried untried;
};

/// What `retry` would do now. It changes nothing.
RetryPlan plan_retry(const FailedMessages& messages, const RetryOptions& options);

}  // namespace qm
