#pragma once

#include <map>
#include <set>
#include <string>

#include "libqm/manager/transaction.h"

namespace qm {

/// A reply-to queue with no manager is on this one, unless it names a remote queue: a reply-to alias.
Address reply_address(Transaction& tx, const std::string& queue);

/// Fills in what a new message's descriptor leaves to the manager, during one transaction: the time, the
/// user, the application, and the manager of the reply-to queue.
class PutContext {
public:
    PutContext(Transaction& tx, const std::string& user, const std::string& application)
        : tx_(tx), user_(user), application_(application) {}

    /// For a reply queue that the user has open.
    void allow_reports_to(const Address& queue) { open_to_reports_.insert(queue); }
    /// Throws Error (2035) if the message asks for reports, and the user may not put to its reply-to queue.
    void complete(Descriptor& descriptor);

private:
    void fill_in(Descriptor& descriptor);

    Transaction& tx_;
    const std::string& user_;
    const std::string& application_;
    std::map<std::string, Address> reply_addresses_;
    std::set<Address> open_to_reports_;
};

}  // namespace qm
