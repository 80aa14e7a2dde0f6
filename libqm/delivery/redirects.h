#pragma once

#include <map>
#include <vector>

#include "libqm/manager/manager.h"
#include "storage/model/descriptor.h"

namespace qm {

class Transaction;

/// Retries of messages that were bound for `source` go to `target`. Plain puts never do.
/// In both, the manager that holds the redirect is written as a blank.
struct Redirect {
    Address source;
    Address target;
    Time last_modified;

    static constexpr std::string_view record_kind = "redirect";
    static void fields(auto& field) {
        field(1, &Redirect::source);
        field(2, &Redirect::target);
        field(3, &Redirect::last_modified);
    }
};

/// The address with a blank in place of `manager`'s own name.
Address relative_to(std::string_view manager, Address address);

/// The same, for a redirect's source or target. Throws Error (2152) unless it is a valid name.
Address redirect_end(const Manager& manager, const Address& address);
/// "In the way: A -> B, last modified ...", as the cure of a refusal.
std::string in_the_way(const Redirect& redirect);
/// Throws Error (refused) if the redirect would form a chain, or lead from a queue to itself.
void check_redirect_is_independent(Transaction& tx, const Address& source, const Address& target);
/// For replaying a dump: creates or modifies the redirect. Returns whether anything has changed.
bool set_redirect(Transaction& tx, const Address& source, const Address& target);

/// Takes off the dead-letter header, resets the backout count, counts the retry and makes the message
/// pending.
void mark_retried(const Transaction& tx, Descriptor& descriptor);

/// What every retry goes through. Keep one for a whole move: it reads each redirect once a transaction.
class Redirector {
public:
    /// Marks a dead letter as retried, and returns where it must go. It needs a dead-letter header.
    Address retry(Transaction& tx, Descriptor& descriptor);
    /// Where a retry to `destination` goes. It changes nothing, and is valid until the next call.
    const Address& target(Transaction& tx, const Address& destination);

private:
    std::map<Address, Address> targets_;
    /// The last destination that had no redirect.
    Address unredirected_;
    Time read_at_;
};

/// Routing tasks never copy a message back to a topic that it came from. Sending it anywhere but to the
/// destination in its header clears that history, so it can be sent back by hand. Call this before the header
/// is taken off.
void note_destination(const Transaction& tx, Descriptor& descriptor, const Address& target);

}  // namespace qm
