#pragma once

#include <functional>

#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"
#include "storage/lane.h"

namespace qm {

class Scan;
class Transaction;

/// A failed message's state is where it is, so nothing has to be updated when it is consumed.
enum class FailureState {
    unresolved,  ///< On the dead-letter queue, or on any other with a dead-letter header.
    pending,     ///< Retried, and still on a queue of this manager.
    archived,    ///< Set aside, outside the queue's depth and safe from expiry.
};

std::string_view to_string(FailureState state);

/// The local queue that `name` leads to, or the manager's DEADQ if it is empty. Throws Error (2085).
std::string dead_letter_queue(Transaction& tx, std::string_view name);

/// Each throws one Error (2035) that names all the missing rights. `queue` is as above.
void require_rights_to_edit(Manager& manager, std::string_view queue);
void require_rights_to_retry(Manager& manager, std::string_view queue, const Address& to);

/// The local queues of a manager that have unresolved messages, or archived ones.
struct FailureQueues {
    /// The one that its DEADQ leads to, whether or not that has any. Empty if there is none.
    std::string deadq;
    std::vector<std::string> others;
};
FailureQueues failure_queues(Manager& manager, FailureState state);
/// Narrows a selection to what is unresolved on one of those others.
Selection with_header(Selection selection);

/// The selected failed messages that are in one state now. Later arrivals are never among them, so what a
/// command has counted or asked about is all that it acts on.
class FailedMessages {
public:
    /// Takes in what has arrived for the manager. `queue` is as for `dead_letter_queue`.
    FailedMessages(Manager& manager, std::string_view queue, FailureState state, Selection selection);

    [[nodiscard]] Manager& manager() const { return manager_; }
    [[nodiscard]] const std::string& queue() const { return queue_; }
    /// The name by which the user reaches that queue.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Selection& selection() const { return selection_; }
    [[nodiscard]] FailureState state() const { return state_; }

    /// Gives the messages with their bodies, holding no lock meanwhile. Needs `browse`.
    void list(const std::function<void(const Chunk&)>& show) const;
    /// Gives them without their bodies, and returns how many there are. Needs `browse` or `get`.
    std::uint64_t count(const std::function<void(const Chunk&)>& see = {}) const;

    /// Throws Error if gets from their queue are inhibited, or a program has it to itself.
    void require_gets_allowed() const;

    /// For libqm: as `count`, but each batch is given inside a transaction, to ask where it could go.
    void survey(const std::function<void(Transaction&, const storage::Batch&)>& visit) const;
    /// For libqm: a pass that shows them. Throws Error unless the user may see as much.
    [[nodiscard]] Scan look(bool at_bodies) const;
    /// For libqm: a pass that may take them. Throws Error unless the user may get from the queue.
    [[nodiscard]] Scan take() const;

private:
    void read(bool with_bodies, const std::function<void(const Chunk&)>& give) const;

    Manager& manager_;
    /// As the user gave it, which may be an alias.
    std::string name_;
    std::string queue_;
    FailureState state_;
    Selection selection_;
    std::vector<storage::Cursor> start_;
};

}  // namespace qm
