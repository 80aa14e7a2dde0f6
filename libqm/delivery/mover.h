#pragma once

#include <variant>

#include "libqm/delivery/delivery.h"
#include "libqm/delivery/move.h"
#include "libqm/queues/scan.h"

namespace qm {

struct Stay {};
struct Discard {};
/// Where a batch goes. A lane is for places that are not queues: no limit applies to it.
using Target = std::variant<Stay, Address, Lane, Discard>;

struct MoveRules {
    enum class OnRefusal {
        /// The step ends, and the next one starts with the refused message.
        halt,
        /// The others go on. Once a destination is full or inhibited, all its later messages stay, in order.
        /// A transmission queue that fills ends the step first, so that `Pace::progress` can run its channel.
        go_on,
    };

    /// Sees each batch before `direct`, for a change to its headers that depends on where it stands.
    std::function<void(Batch&)> prepare;
    /// Chooses the target of a batch, and may change its headers for the journey.
    std::function<Target(Transaction&, Descriptor&)> direct;
    /// Leaves the originals.
    bool copy = false;
    /// The messages only take another way to where they were put, so `require_receiver` does not apply.
    bool keeps_destination = false;
    OnRefusal on_refusal = OnRefusal::halt;
    /// These run in the move's transaction, with the messages as they were read.
    std::function<void(Transaction&, const Batch&, const Target&)> after_moving;
    std::function<void(Transaction&, const Batch&, const Error&)> after_refusal;
    /// In place of `after_refusal`, for messages that stay because their destination is full or inhibited.
    std::function<void(Transaction&, const Batch&, const Error&)> after_blocking;
    /// For messages whose target is `Stay`.
    std::function<void(Transaction&, const Batch&)> after_staying;
    /// A reason of the command's own not to send these messages to the address. It counts as a refusal.
    /// One that says to try later ends the step instead, and the next starts with those messages.
    std::function<std::optional<Error>(Transaction&, Delivery&, const Address&, const Descriptor&)> veto;
    /// The reroute job whose leased queues the move may use.
    std::uint64_t job = 0;
    /// For cluster queues, the whole move is one run of puts.
    OpenHandle handle;
};

/// The one way in which messages move between lanes and queues: selection, target and header change. Each
/// message leaves its source in the transaction that stores it at its target, and no body is copied.
class Mover {
public:
    Mover(Scan scan, MoveRules rules) : scan_(std::move(scan)), rules_(std::move(rules)) {}

    /// Moves a bounded number of messages, and at most `most`. The caller commits.
    void step(Transaction& tx, std::uint64_t most = UINT64_MAX);
    /// Steps, a transaction each, until it is done, halts or is cancelled. `before_commit` may record
    /// progress.
    void run(Manager& manager, const Pace& pace, const std::function<void(Transaction&)>& before_commit = {});

    [[nodiscard]] bool done() const { return scan_.done(); }
    /// The refusal at which the last step halted. It is not in the tally, as a later step may get past it.
    [[nodiscard]] const std::optional<UnmovedMessages>& halted() const { return halted_; }
    [[nodiscard]] const MoveTally& tally() const { return tally_; }
    [[nodiscard]] const Scan& scan() const { return scan_; }

private:
    /// Returns false to halt.
    bool move(Transaction& tx, Delivery& delivery, Batch& batch);
    /// `moving` is `batch` with its headers changed for the journey.
    bool send(Transaction& tx, Delivery& delivery, Batch& batch, Batch& moving, const Target& target);
    bool waits_for_channel(Delivery& delivery, const Address& address, const Error& refusal);
    void leave_source(Transaction& tx, const Batch& batch, const Target& target);
    void count_refusal(const Address& destination, const Error& cause, std::uint64_t count);

    Scan scan_;
    MoveRules rules_;
    MoveTally tally_;
    std::optional<UnmovedMessages> halted_;
    std::map<std::pair<Address, Reason>, std::size_t> refusal_index_;
    std::map<Address, Error> blocked_;
    std::uint64_t moved_at_last_wait_ = 0;
    /// Bytes. Freeing a body takes time, and moving one does not.
    std::uint64_t discarded_in_step_ = 0;
};

/// A move to a topic is refused if nobody would receive or keep the messages, as that would lose them.
void require_receiver(Delivery& delivery, const Address& address, Descriptor& descriptor);

}  // namespace qm
