#pragma once

#include <memory>

#include "libqm/channels/arrivals.h"
#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"

namespace qm {

class Transaction;

struct GetOptions {
    static constexpr Duration forever = Duration::max();

    Selection selection;
    /// How long each `claim` waits for a message. Without a wait, only those present at the start are got.
    Duration wait{0};
    /// The most messages to claim at once.
    std::uint64_t at_once = UINT64_MAX;
    /// Asked whenever a wait is interrupted by a signal, and at least once a second. True ends the wait.
    std::function<bool()> cancelled;
    /// Whether a message that the selection passes over may match later, with no change but the time.
    bool selects_by_age = false;
    /// A waiting getter looks at least this often, even if nothing has changed.
    Duration poll = Arrivals::slow_poll;
    /// Lets `drain` claim a chunk ahead. Set it only where delivery never waits for a reader, which would
    /// keep that chunk from other consumers while it grew stale.
    bool reads_ahead = false;
};

/// For a getter that claims one message at a time.
Message first_message(const Chunk& claimed);

/// Takes messages off a queue in two steps, so that none is lost between the store and its reader:
/// `claim` them, put them somewhere safe, and `settle`. No lock is held in between. Messages that are not
/// settled, because the getter was destroyed or its process died, are free for the next consumer.
class Getter {
public:
    /// Takes in what has arrived for the manager. Throws Error if the name does not lead to a local queue.
    Getter(Manager& manager, std::string_view queue, GetOptions options);
    ~Getter();

    /// The local queue that the name led to.
    [[nodiscard]] const std::string& queue() const;
    /// Releases any earlier claim, and claims the next messages. Empty: there are no more, or the wait or
    /// the selection's limit is over. Throws Error (2016) if gets are inhibited.
    const Chunk& claim();
    /// Removes the claimed messages durably, and releases the claim.
    void settle();
    /// Claims, calls `deliver` and settles, until there are no more, it is cancelled, or `deliver` returns
    /// false, which leaves that chunk on the queue. `deliver` must not use the manager: a second thread may
    /// be settling the chunk before, and claiming the next.
    void drain(const std::function<bool(const Chunk&)>& deliver);
    /// In place of `settle`, for libqm: `dispose` does what it will with each claimed batch, in one
    /// transaction. The claim is then released.
    void settle_by(const std::function<void(Transaction&, const storage::Batch&)>& dispose);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace qm
