#pragma once

#include <map>
#include <set>

#include "libqm/jobs/headers.h"
#include "libqm/jobs/mark.h"

// What a reroute's selection finds on its source.

namespace qm {

/// A reroute sorts its messages among at most this many places.
inline constexpr std::size_t max_places = 10'000;

struct MessageCount {
    std::uint64_t messages = 0;
    std::uint64_t with_transmission_header = 0;

    MessageCount& operator+=(const MessageCount& more);
};

struct SelectionCount {
    /// The local queue that the request's name leads to, and when it was defined.
    std::string source;
    Time source_created;
    bool transmits = false;
    std::uint64_t depth = 0;
    Time taken;
    /// The source's free lanes, each ending at the messages that were counted.
    std::vector<Mark> lanes;

    std::uint64_t selected = 0;
    /// Those of them that a channel has sent, and that are not acknowledged.
    std::uint64_t in_flight = 0;
    /// How many of the ids asked for are not among them, unless the limit cut the selection short.
    std::uint64_t missing_ids = 0;
    std::map<NamedPlace, MessageCount> places;
    /// A few of the destinations in the headers of those that name no place, and so would go to `to`.
    std::set<Address> overridden;
};

/// Throws Error if the source cannot be read, or the messages name more than `max_places`.
SelectionCount count_selection(Transaction& tx, const RerouteRequest& request);

}  // namespace qm
