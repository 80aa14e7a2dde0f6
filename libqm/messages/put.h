#pragma once

#include <functional>
#include <memory>

#include "libqm/manager/manager.h"
#include "libqm/queues/message.h"

namespace qm {

struct PutOptions {
    /// Stores all the messages or none.
    bool atomic = false;
    /// Makes a second put of the same content with this key store nothing, for 7 days. Implies `atomic`.
    /// A put of no messages does not use the key up.
    std::string dedupe_key;
    /// Makes the messages one group: they are numbered from 1, and the last is marked. Implies `atomic`.
    MessageId group_id;
    /// Recorded in messages whose descriptor names no application.
    std::string application;
    /// Makes each message a request, whose reply is to go to this `ReplyQueue`.
    std::optional<Address> replies_to;
    /// The name of the queue that a put to a model queue creates. A final * stands for 16 hex digits.
    std::string dynamic_queue = "AMQ.*";
    /// Each message expires this long after it is put, unless its descriptor says when.
    std::optional<Duration> lifetime;
    /// Each message is due this long after it is put, or at this time, unless its descriptor says when.
    std::optional<Duration> delay;
    Time due;
    /// Asked before the channels are run to make room on a full transmission queue. True fails the put.
    std::function<bool()> cancelled;
    /// Called before the channels are run, which may take long.
    std::function<void()> before_forwarding;
    /// Called after each commit with the id of each message that it stored.
    std::function<void(const MessageId&)> on_stored;
    /// For a put that leads to a topic: see `Publication`.
    bool retain = false;
    bool needs_receiver = false;
    /// They were taken off some queue, so if the address leads to a topic, that needs a receiver.
    bool are_moved = false;
    /// How much memory gathers before a commit. The default makes the syncs a small part of a bulk put.
    std::size_t commit_weight = 12 << 20;
};

/// Puts messages on a queue. They gather in memory and are committed in batches, with no lock held in
/// between. It runs the channels for those that are bound for another manager.
///
/// Any call may commit, and so may throw Error. The messages before the one at fault are then stored, unless
/// the put is atomic; `stored` says how many, and the putter must not be used again.
class Putter {
public:
    /// Throws Error if the address cannot be resolved.
    Putter(Manager& manager, Address address, PutOptions options);
    ~Putter();

    /// Throws the Error that any message would have met when the putter was made, as at an inhibited queue.
    /// Call it before reading input that cannot be read again.
    void check_destination() const;

    /// Sets the descriptor of the messages that follow. A non-empty `id` is given to each of them.
    /// What it leaves unset (priority, persistence, time, user, application) is filled in at the put.
    void describe(const Descriptor& given, const MessageId& id = {});
    void add(std::string_view body);
    /// As `add`, but a large body is taken over and not copied.
    void adopt(std::string body);

    /// Runs `gather`, which adds messages, while a second thread commits those added before. That thread
    /// makes the options' calls. `gather` must `flush` before it uses the manager or `publications`, and
    /// `stored` may lag until then. When this returns or throws, the second thread has ended.
    void overlap(const std::function<void()>& gather);

    /// Commits and forwards what has gathered, unless the put is atomic. Call it when the input pauses.
    void flush();
    /// Commits and forwards the rest, and returns the manager's warnings. Without it, what has not been
    /// committed is dropped.
    std::vector<std::string> finish();

    /// The queue that was created, if the address named a model queue.
    [[nodiscard]] const std::string& dynamic_queue() const;
    /// How many messages are safely stored.
    [[nodiscard]] std::uint64_t stored() const;
    /// What went amiss with those, if the address led to a topic.
    [[nodiscard]] const PublishTally& publications() const;
    /// After `finish`: whether the dedupe key showed that these messages had been put before.
    [[nodiscard]] bool was_duplicate() const;
    /// The longest body that the destination takes, so that a reader can refuse a longer one early.
    [[nodiscard]] std::size_t size_limit() const;
    /// Commits as `flush` does, and throws the Error for a body of at least `length` bytes.
    [[noreturn]] void refuse_oversized(std::size_t length);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace qm
