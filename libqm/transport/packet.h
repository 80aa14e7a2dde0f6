#pragma once

#include <optional>
#include <span>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/transport/seal.h"
#include "storage/model/batch.h"

// What sealed files hold: an envelope, and after a shipment's envelope its messages.

namespace qm {

/// No packet is larger: the largest message, after a step's worth of others.
inline constexpr std::uint64_t largest_packet = 128 << 20;

/// A random mark for one shipment. Both ends remember the last one that they agreed on, which shows up an
/// end that has been put back to an earlier state, even if its numbers happen to fit.
using Token = std::array<std::uint8_t, 16>;
Token new_token();

/// An Error, to be stored or sent.
struct StoredError {
    Reason reason = Reason::none;
    std::string what;
    std::string cure;

    /// Short enough for an envelope, whatever the error quotes.
    static StoredError of(const Error& error);
    [[nodiscard]] Error error() const { return {reason, what, cure}; }

    bool operator==(const StoredError&) const = default;
    static void fields(auto& field) {
        field(1, &StoredError::reason);
        field(2, &StoredError::what);
        field(3, &StoredError::cure);
    }
};

/// Messages, numbered from 1 within an epoch.
struct Shipment {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    Token token{};
    /// The token of the shipment before it.
    Token previous{};
    /// How many messages of the epoch the sender knows to be accepted.
    std::uint64_t acknowledged = 0;

    static void fields(auto& field) {
        field(1, &Shipment::first);
        field(2, &Shipment::count);
        field(3, &Shipment::token);
        field(4, &Shipment::previous);
        field(5, &Shipment::acknowledged);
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
    }
};

/// With neither a shipment nor a receipt, it is a recall: it asks the receiver to close the epoch.
struct Envelope {
    std::string from;
    std::string to;
    std::string channel;
    std::uint64_t epoch = 0;
    std::optional<Shipment> shipment;
    std::optional<Receipt> receipt;

    static void fields(auto& field) {
        field(1, &Envelope::from);
        field(2, &Envelope::to);
        field(3, &Envelope::channel);
        field(4, &Envelope::epoch);
        field(5, &Envelope::shipment);
        field(6, &Envelope::receipt);
    }
};

/// The batches must be loaded.
void write_packet(SealedWriter& out, const Envelope& envelope, std::span<const storage::Batch> batches);

// These throw BadPacket.

Envelope read_envelope(SealedReader& in);
/// The shipment's messages, less the first `skip`. It returns only if the whole file is sound.
std::vector<storage::Batch> read_messages(SealedReader& in, const Shipment& shipment, std::uint64_t skip);

}  // namespace qm
