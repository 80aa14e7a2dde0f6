#pragma once

#include "libqm/jobs/reroute_options.h"
#include "libqm/objects/lease.h"
#include "libqm/objects/object.h"
#include "libqm/state/channel_mode.h"

// Borrowing a remote queue, a channel and a transmission queue to make a route. A plan takes the same steps
// as a job, in a transaction that it never commits.

namespace qm {

/// One attribute of one object, before and after.
struct Change {
    /// "QREMOTE" or "CHANNEL".
    std::string type;
    std::string name;
    std::string attribute;
    std::string before;
    std::string after;
};

/// The borrowed objects, and what they were before.
struct BorrowedRoute {
    Borrowable objects;
    Object remote_queue;
    Object channel;
    ChannelMode mode = ChannelMode::inactive;

    static void fields(auto& field) {
        field(1, &BorrowedRoute::objects);
        field(2, &BorrowedRoute::remote_queue);
        field(3, &BorrowedRoute::channel);
        field(4, &BorrowedRoute::mode);
    }
};

/// Points the objects at the destination, and leaves the channel stopped. `objects` must name a connection.
/// Throws Error, having changed nothing, if one is unfit or leased, or if the channel would strand,
/// misdirect or release traffic. What is on `source` is the job's own affair.
BorrowedRoute borrow(Transaction& tx, const Borrowable& objects, const Address& destination,
                     std::string_view source);
/// Throws Error (2042) if the borrowed transmission queue holds messages that are not for the destination.
void require_no_other_traffic(Transaction& tx, const Borrowable& objects, const Address& destination);
/// How the objects now differ from what they were.
std::vector<Change> changes_under(Transaction& tx, const BorrowedRoute& borrowed);

void lease_objects(Transaction& tx, const BorrowedRoute& borrowed, JobNumber job);
void end_leases(Transaction& tx, const BorrowedRoute& borrowed);
/// Restores the definitions and the channel's mode.
void put_back(Transaction& tx, const BorrowedRoute& borrowed);

/// The sets that complete `given` with objects of the right types, for a plan to try. At most `most`.
std::vector<Borrowable> completions_of(Transaction& tx, const Borrowable& given, std::size_t most);

}  // namespace qm
