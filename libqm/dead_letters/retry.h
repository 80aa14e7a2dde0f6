#pragma once

#include <memory>

#include "libqm/dead_letters/failed_messages.h"
#include "libqm/delivery/move.h"
#include "libqm/jobs/job.h"

namespace qm {

class Pass;
struct OwnedJob;

struct RetryOptions {
    /// Sends every message here, whatever its header and the redirects say.
    std::optional<Address> to;
    /// For a plan: the target of a redirect that is yet to be stored, and that applies to all the messages.
    std::optional<Address> assumed_redirect;
    /// Leaves the messages that have been retried this many times.
    std::uint32_t max_retries = UINT32_MAX;
    /// Set it if the messages were selected with `bound_for`, so that the job selects the same when it is
    /// resumed.
    std::optional<Address> bound_for;
    /// Messages a second. 0 is as fast as it goes.
    double rate = 0;
};

/// Selected messages that a retry does not try.
struct Untried {
    static constexpr const char* out_of_retries_text = "at the limit of --max-retries";
    static constexpr const char* without_header_text =
        "without a dead-letter header: name a destination with --to";

    std::uint64_t out_of_retries = 0;
    std::uint64_t without_header = 0;
};

/// Sends each unresolved message to its destination, or to the target of that destination's redirect, with
/// its id and descriptor and without its header. One that is refused stays, notes why, and holds up no other.
/// It is a job, which can be resumed and undone as a reroute can. Throws Error if `options.to` leads nowhere.
JobReport retry(const FailedMessages& messages, const RetryOptions& options,
                const Attendance& attendance = {});
/// For libqm: the `PassMaker` of such a job.
std::unique_ptr<Pass> make_retry_pass(Transaction& tx, OwnedJob& job, std::uint64_t most);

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
    /// Those of the accepted that would then wait or be dead-lettered on the way, and why the first would.
    std::uint64_t undelivered = 0;
    std::optional<Error> mishap;
};

struct RetryPlan {
    std::vector<RetryRoute> routes;
    Untried untried;
    std::optional<std::string> warning_about_copies;
};

/// What `retry` would do now. It changes nothing.
RetryPlan plan_retry(const FailedMessages& messages, const RetryOptions& options);

}  // namespace qm
