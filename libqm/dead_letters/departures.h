#pragma once

#include <map>
#include <set>
#include <tuple>

#include "libqm/delivery/mover.h"
#include "libqm/objects/lease.h"
#include "libqm/rights/message_list.h"

// What retries and the handler share: who may send a dead letter where, and the record of it.

namespace qm {

/// Decides, once a transaction for each address, whether messages may leave a dead-letter queue for it.
class Gate {
public:
    explicit Gate(std::string queue) : queue_(std::move(queue)) {}

    /// Refuses an address that leads back to the queue (282), that ends on a transmission queue (2057), that
    /// the user may not put to (2035), or that another manager of this home lacks (2085). `on_behalf_of`
    /// names a second user who must be allowed to.
    ///
    /// Until that manager has been asked, the refusal is "try later", with no reason code. As a mover's veto,
    /// that ends the step, and the messages are offered again in the next.
    std::optional<Error> refusal(Transaction& tx, Delivery& delivery, const Address& address,
                                 const std::optional<std::string>& on_behalf_of = {});
    /// Asks about the addresses that were put off, and returns whether there were any. Hold no transaction.
    bool ask_other_managers(const Home& home);
    void forget_answers() { answers_.clear(); }

private:
    std::optional<Error> remote_refusal(const Home& home, const Address& remote);

    std::string queue_;
    std::map<std::tuple<Address, std::optional<std::string>>, std::optional<Error>, std::less<>> known_;
    Time read_at_;
    std::set<Address> questions_;
    /// Why each remote queue is missing, if it is.
    std::map<Address, std::optional<Error>> answers_;
};

/// Lists the messages that a transaction moves, for the audit trail.
class Logbook {
public:
    explicit Logbook(std::string queue, std::string selection = {}, JobNumber job = 0)
        : queue_(std::move(queue)), selection_(std::move(selection)), job_(job) {}

    /// `action` must outlive the logbook.
    void note(std::string_view action, const Batch& batch, const Target& target);
    /// Call it before each commit.
    void write(Transaction& tx);

private:
    std::string queue_;
    std::string selection_;
    JobNumber job_;
    std::map<std::tuple<std::string_view, Address>, MessageList, std::less<>> moved_;
    /// The targets that have had an entry of their own.
    std::set<Address> named_;
};

/// Notes in the batch's descriptor why it could not go to `target`. The caller stores it, with `amend`.
void note_refusal(const Transaction& tx, Batch& batch, const Address& target, const Error& cause);

}  // namespace qm
