#pragma once

#include <functional>
#include <vector>

#include "libqm/delivery/mover.h"
#include "libqm/manager/transaction.h"
#include "libqm/transport/report.h"

namespace qm {

class Forwarder;

/// There is no daemon, so whoever uses a manager runs its channels: it receives before it reads, and forwards
/// after it writes. Every operation goes through this class for both, and what the channels meet becomes the
/// manager's warnings. A channel that fails is no exception, as its messages are safe where they wait.
///
/// Its state is the manager's, so one may be made wherever it is needed. Hold no transaction during a call.
class Connection {
public:
    explicit Connection(Manager& manager) : manager_(manager) {}

    /// The manager, once it has received.
    [[nodiscard]] Snapshot read(Sync sync = Sync::now) {
        receive();
        return Snapshot{manager_, sync};
    }
    /// Takes in what has arrived for the manager, or waits for it on a due channel of its home. If nothing
    /// does, or the home is read-only, it opens no transaction.
    void receive();

    /// Runs the mover as `Mover::run` does, and forwards after each of its commits.
    void move(Mover& mover, Pace pace, const std::function<void(Transaction&)>& before_commit);
    /// Commits, and forwards. The sync that a channel needs before it sends then serves the commit too.
    void commit(Transaction& tx);
    /// If commits have left new work, runs the channels that it went to and those beyond, hop after hop
    /// through the managers of the home, until nothing moves.
    void forward();
    /// For a full transmission queue: the same, even if nothing is new or a confirmation is to follow.
    void make_room();
    /// After a change of definitions: runs the manager's channels, and tries every stalled one of its home at
    /// once.
    void forward_change() { warn_of(run_after_change()); }

    /// These run channels as `make_room` and `forward_change` do, and leave it to the caller to warn of the
    /// stalls.
    [[nodiscard]] std::vector<Stall> run();
    [[nodiscard]] std::vector<Stall> run_after_change();
    /// Runs every channel and task of the manager that is due.
    [[nodiscard]] std::vector<Stall> run_all();
    /// Warns of those that are news since the last call.
    void warn_of(std::vector<Stall> stalls);
    /// Those that this connection's own commits have made. `forward` does this too.
    void warn_of_dead_letters();

    /// From now on, leaves messages on their transmission queues.
    void hold() { manager_.outgoing().held = true; }
    /// Call it before the puts that are to be confirmed. It puts off forwarding until then, as a confirmation
    /// must see all that happens to them.
    void await_confirmation();
    /// Forwards, and waits up to `patience` until the next managers have accepted those puts. Throws Error:
    /// try later if they have not, or the dead-letter reason if one of them was dead-lettered.
    void confirm(Duration patience);

private:
    std::vector<Stall> run(const std::function<void(Forwarder&)>& schedule);

    Manager& manager_;
};

}  // namespace qm
