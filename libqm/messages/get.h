#pragma once

#include <functional>
#include <memory>

#include "libqm/base/backoff.h"
#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"

namespace qm {

class Transaction;

/// What became of a message that was backed out.
struct BackedOut {
    MessageId id;
    std::int32_t backout_count = 0;
    /// Its queue's BOTHRESH. 0 is never.
    std::int64_t threshold = 0;
    /// The queue that it went to. Empty if it stays.
    std::string moved_to;
    /// How long it is delayed, if it stays.
    Duration delay{0};
    /// Why no queue took it, though it had reached the threshold.
    std::optional<Error> refusal;
};

struct GetOptions {
    static constexpr Duration forever = Duration::max();

    Selection selection;
    /// How long each `claim` waits for a message. With neither a wait nor a limit, only those present at the
    /// start are got.
    Duration wait{0};
    /// The most messages to claim at once.
    std::uint64_t at_once = UINT64_MAX;
    /// Asked whenever a wait is interrupted by a signal, and at least once a second. True ends the wait.
    std::function<bool()> cancelled;
    /// Lets `drain` claim a chunk ahead. Set it only where delivery does not wait for a slow reader, which
    /// would keep that chunk from other consumers while it grew stale.
    bool reads_ahead = false;
    /// Starts each claim at the head of the queue as it is then, and not where the last claim ended. An
    /// urgent message is then taken next, but so is one that this getter has left unsettled.
    bool from_head = false;
    /// Takes only whole groups, as `GroupScan` does. A claim holds all of each, even past `at_once`, and
    /// `drain` removes none of a group until all of it is delivered.
    bool whole_groups = false;
    /// Also takes delayed messages that are not yet due.
    bool takes_delayed = false;
    /// A time before which the getter leaves a message alone, beside the one at which it is due.
    std::function<Time(const Descriptor&)> ready_at;
    /// For a getter of one message at a time: if its process dies with one claimed, that counts as a backout.
    bool is_worker = false;
    /// It reads an initiation queue, and so looks for triggered queues every time: see `TriggerWatch`.
    bool is_trigger_monitor = false;
    /// This process has made the queue from a model, and needs no right to it.
    bool made_queue = false;
    /// Hears of each message that this getter backs out because its worker died. `drain` may call it from
    /// its second thread.
    std::function<void(const BackedOut&)> on_dead_worker;
};

/// What `Getter::drain` is told about a chunk that it has delivered.
struct Delivered {
    /// How many of its first messages are safe, and can be removed. The others are offered again.
    std::size_t count = 0;
    /// From now on, in place of the `GetOptions` of these names.
    std::uint64_t at_once = UINT64_MAX;
    bool reads_ahead = false;
};

/// For a getter that claims one message at a time. The chunk must not be empty.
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
    /// How many messages are on it now.
    [[nodiscard]] std::uint64_t depth() const;
    /// How many it has removed.
    [[nodiscard]] std::uint64_t removed() const;
    /// When the first of the selected messages that the getter has passed over as delayed is due.
    [[nodiscard]] std::optional<Time> next_due() const;

    /// Releases any earlier claim, and claims the next messages. Empty: there are no more, or the wait or
    /// the selection's limit is over. Throws Error (2016) if gets are inhibited.
    const Chunk& claim();
    /// The file descriptor that holds a worker's claim. A child that inherits it keeps the message from other
    /// consumers if this process dies.
    [[nodiscard]] int claim_descriptor() const;
    /// Removes the claimed messages durably, with any reports of delivery that they ask for, and releases the
    /// claim.
    void settle();
    /// In place of `settle`, for a claim of one message or group: raises the backout count and notes
    /// `detail`. At the queue's BOTHRESH the messages become dead letters; until then they are not due again
    /// before `delay` has passed. It tells of the first message.
    BackedOut back_out(const std::string& detail, const Backoff& delay = {});
    /// In place of `settle`, for libqm: `dispose` does what it will with the claimed messages, in one
    /// transaction. The claim is then released.
    void settle_by(const std::function<void(Transaction&, const Batches&)>& dispose);

    /// Claims, calls `deliver` and settles, until there are no more, it is cancelled, or `deliver` takes
    /// nothing. `deliver` must not use the manager: a second thread may be settling the chunk before, and
    /// claiming the next.
    void drain(const std::function<Delivered(const Chunk&)>& deliver);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace qm
