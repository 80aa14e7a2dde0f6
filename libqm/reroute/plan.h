#pragma once

#include "libqm/delivery/move.h"
#include "libqm/reroute/selection_count.h"
#include "libqm/reroute/way.h"
#include "libqm/rights/check.h"

// All that a reroute would do, found without changing anything.

namespace qm {

/// The selected messages for one destination.
struct Group {
    /// What they name. Redirects, and a fallback, may bring several places together.
    std::vector<NamedPlace> places;
    MessageCount message_count;
    Way way;
    /// Those that would go; the unmoved account for the rest.
    std::uint64_t moving = 0;
    std::vector<UnmovedMessages> unmoved;
    /// Set if some stay for their length: the longest that go.
    std::optional<std::uint64_t> max_length;
};

struct Plan {
    RerouteRequest request;
    SelectionCount selection_count;
    std::vector<Group> groups;
    /// Messages that name no destination, and have no fallback.
    std::optional<UnmovedMessages> placeless;
    /// The channels that serve the source, and must be stopped while the job runs.
    std::vector<std::string> held_channels;
    std::vector<RequiredAuthority> rights;
    std::vector<RequiredAuthority> missing_rights;
    /// The one set of objects that could serve. The groups use it, but a job borrows only what the request
    /// names.
    std::optional<Borrowable> proposal;
    /// What the operator should know, though it stops nothing.
    std::vector<std::string> notes;

    /// Why nothing would be done.
    std::optional<Error> refusal;

    [[nodiscard]] std::uint64_t moving() const;
    [[nodiscard]] std::vector<UnmovedMessages> unmoved() const;
};

enum class PlanUse {
    /// It needs only `dsp` or `reroute` on the manager.
    showing,
    /// It needs every right that the job does.
    running,
};

/// Throws Error if the source cannot be read, the options contradict each other, or a right is missing.
Plan plan_reroute(Manager& manager, RerouteRequest request, PlanUse use);

/// Throws Error (2035) unless the user may see plans, jobs and templates.
void require_right_to_see_reroutes(Transaction& tx);

}  // namespace qm
