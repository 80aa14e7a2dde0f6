#pragma once

#include "libqm/jobs/reroute_options.h"

// What a reroute reads from a message's headers, and what it takes off.

namespace qm {

class Transaction;

/// The destination that a message names for itself. An empty queue means that it names none.
struct NamedPlace {
    Address address;
    /// It comes from a dead-letter header, so sending the message there is a retry, and redirects apply.
    bool retry = false;

    auto operator<=>(const NamedPlace&) const = default;
    static void fields(auto& field) {
        field(1, &NamedPlace::address);
        field(2, &NamedPlace::retry);
    }
};

/// Where the headers say that the message was going. One with both is on its way to a dead-letter queue
/// elsewhere: it was first bound for the place in its dead-letter header, and if it is to keep that header,
/// it is still bound for that queue.
NamedPlace original_place(const Descriptor& descriptor, Strip strip);
NamedPlace named_place(const Descriptor& descriptor, const RerouteOptions& options);

inline bool strips_transmission(Strip strip) {
    return strip == Strip::all || strip == Strip::xqh;
}
inline bool strips_dead_letter(Strip strip) {
    return strip == Strip::all || strip == Strip::dlh;
}
void strip_headers(const Transaction& tx, Descriptor& descriptor, Strip strip, const NamedPlace& place);

}  // namespace qm
