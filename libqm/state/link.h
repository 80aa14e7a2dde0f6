#pragma once

#include <array>

#include "libqm/manager/transaction.h"
#include "libqm/state/stored_error.h"

// The stored state of each end of a channel.

namespace qm {

/// A random mark for one shipment. Both ends remember the last one that they agreed on, which shows up an
/// end that has been put back to an earlier state, even if its numbers happen to fit.
using Token = std::array<std::uint8_t, 16>;

/// Messages that a receiver has dead-lettered, by their numbers. Both ends are included.
struct DeadRun {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    Reason reason = Reason::none;

    bool operator==(const DeadRun&) const = default;
    static void fields(auto& field) {
        field(1, &DeadRun::first);
        field(2, &DeadRun::last);
        field(3, &DeadRun::reason);
    }
};

/// The receiver's state within an epoch. It is committed with the messages, and each acknowledgement repeats
/// it.
struct Receipt {
    std::uint64_t accepted = 0;
    /// The token of the shipment that held the last message accepted.
    Token token{};
    /// No more messages of the epoch will ever be accepted.
    bool closed = false;
    /// The receiver has forgotten messages that it acknowledged.
    bool state_lost = false;
    /// Why it refused the next message, if it is closed; else why it has paused.
    std::optional<StoredError> trouble;
    /// How many of those accepted went to the dead-letter queue, and the last one's reason and destination.
    std::uint64_t dead_lettered = 0;
    Reason dead_letter_reason = Reason::none;
    Address dead_letter_destination;
    /// Which they were, in order. A receiver that runs 0.1.0 does not say.
    std::vector<DeadRun> dead_runs;

    /// Keeps the list short by joining the oldest runs, so those may cover messages that were delivered.
    void add_dead_letters(const DeadRun& run);

    bool operator==(const Receipt&) const = default;
    static void fields(auto& field) {
        field(1, &Receipt::accepted);
        field(2, &Receipt::token);
        field(3, &Receipt::closed);
        field(4, &Receipt::state_lost);
        field(5, &Receipt::trouble);
        field(6, &Receipt::dead_lettered);
        field(7, &Receipt::dead_letter_reason);
        field(8, &Receipt::dead_letter_destination);
        field(9, &Receipt::dead_runs);
    }
};

/// What has crossed a channel, ever.
struct Traffic {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    std::uint64_t packets = 0;
    Time last;
    /// At the receiving end: those of the messages that had expired when they arrived.
    std::uint64_t expired = 0;

    bool operator==(const Traffic&) const = default;
    static void fields(auto& field) {
        field(1, &Traffic::messages);
        field(2, &Traffic::bytes);
        field(3, &Traffic::packets);
        field(4, &Traffic::last);
        field(5, &Traffic::expired);
    }
};

/// A shipment in flight.
struct UnackedPacket {
    Token token{};
    /// The number of its last message.
    std::uint64_t through = 0;
    std::uint64_t bytes = 0;

    bool operator==(const UnackedPacket&) const = default;
    static void fields(auto& field) {
        field(1, &UnackedPacket::token);
        field(2, &UnackedPacket::through);
        field(3, &UnackedPacket::bytes);
    }
};

/// The sending end, named after its channel. It has messages in flight to one peer at a time, and starts a
/// new epoch whenever the peer changes. Epochs only rise, and the record outlives the channel's definition.
struct Outbound {
    static constexpr std::string_view record_kind = "outbound";

    std::string channel;
    std::string peer;
    Key peer_key{};
    /// Set while messages are in flight to a peer that has another key now, and has yet to say why.
    std::optional<Key> new_peer_key;
    /// RESET CHANNEL was run meanwhile, so the messages go again even if the peer proves to be a new manager.
    bool frees_if_peer_is_new = false;
    /// The transmission queue and lane that the messages in flight came from.
    std::string queue;
    std::string lane_tag;

    std::uint64_t epoch = 0;
    /// Whether further messages may be numbered in the epoch.
    bool open = false;
    std::uint64_t acknowledged = 0;
    /// The token of the shipment that held the last message acknowledged.
    Token token{};
    std::vector<UnackedPacket> unacked;
    /// The receiver has been asked to close the epoch, and nothing more is sent until it answers.
    bool recalling = false;
    /// The two ends disagree about what has crossed. Only the operator can make it go on.
    bool diverged = false;

    /// When the oldest unanswered packet was last sent, or the last refusal came. Not set: act at once.
    Time last_try;
    /// While commands share the work of sending again: the number of the next message to go. Else 0.
    std::uint64_t resend_from = 0;
    /// After a refusal: how many bytes may be in flight. It grows with each acceptance. 0 is the full window.
    std::uint64_t allowance = 0;
    std::optional<StoredError> trouble;
    /// The trouble is the receiver's answer, so only another try can show that it has passed.
    bool refused = false;
    /// The trouble is that the receiver is waiting for room.
    bool paused = false;

    Traffic traffic;
    /// The receiver's count for the epoch; and when either end last dead-lettered a message, and why.
    std::uint64_t dead_lettered = 0;
    Time dead_letter_time;
    std::optional<StoredError> dead_letter;

    [[nodiscard]] std::uint64_t numbered() const {
        return unacked.empty() ? acknowledged : unacked.back().through;
    }
    [[nodiscard]] std::uint64_t in_flight() const { return numbered() - acknowledged; }
    [[nodiscard]] Lane sent_lane() const { return {queue, Lane::Kind::sent, channel}; }
    void set_trouble(const std::optional<Error>& cause);

    bool operator==(const Outbound&) const = default;
    static void fields(auto& field) {
        field(1, &Outbound::channel);
        field(2, &Outbound::peer);
        field(3, &Outbound::peer_key);
        field(4, &Outbound::queue);
        field(5, &Outbound::lane_tag);
        field(6, &Outbound::epoch);
        field(7, &Outbound::open);
        field(8, &Outbound::acknowledged);
        field(9, &Outbound::token);
        field(10, &Outbound::unacked);
        field(11, &Outbound::recalling);
        field(12, &Outbound::diverged);
        field(13, &Outbound::last_try);
        field(14, &Outbound::trouble);
        field(15, &Outbound::refused);
        field(16, &Outbound::paused);
        field(17, &Outbound::traffic);
        field(18, &Outbound::dead_lettered);
        field(19, &Outbound::dead_letter_time);
        field(20, &Outbound::dead_letter);
        field(21, &Outbound::new_peer_key);
        field(22, &Outbound::frees_if_peer_is_new);
        field(23, &Outbound::resend_from);
        field(24, &Outbound::allowance);
    }
};

/// The channel's record, or a new one.
Outbound load_outbound(Transaction& tx, std::string_view channel);
/// Writes the record only if it has changed, so that an idle channel commits nothing.
void save_outbound(Transaction& tx, const Outbound& link);

/// The receiving end, for one sender. A re-created sender has a new key, and so a record of its own.
struct Inbound {
    static constexpr std::string_view record_kind = "inbound";

    std::string channel;
    std::string peer;
    std::uint64_t epoch = 0;
    Receipt receipt;
    /// The full or inhibited destination that it is waiting for, and since when.
    Address blocked;
    Time blocked_since;
    Traffic traffic;

    bool operator==(const Inbound&) const = default;
    static void fields(auto& field) {
        field(1, &Inbound::channel);
        field(2, &Inbound::peer);
        field(3, &Inbound::epoch);
        field(4, &Inbound::receipt);
        field(5, &Inbound::blocked);
        field(6, &Inbound::blocked_since);
        field(7, &Inbound::traffic);
    }
};

/// The channel's name, a blank, and the sender's key.
std::string inbound_name(std::string_view channel, const Key& sender);

}  // namespace qm
