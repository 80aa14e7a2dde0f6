#pragma once

#include <optional>
#include <span>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/state/link.h"
#include "libqm/transport/seal.h"
#include "storage/model/batch.h"

// What sealed files hold: an envelope, and after a shipment's envelope its messages.

namespace qm {

/// No packet is larger: the largest message, after a step's worth of others.
inline constexpr std::uint64_t largest_packet = 128 << 20;

Token new_token();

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

/// Marks the packets by which a requester starts its sending end. They carry a receipt of epoch 0, which a
/// peer that knows no calls takes for a stale one. An answer's receipt has trouble if the call is refused.
enum class CallStep { none, request, answer };

/// With neither a shipment nor a receipt, it is a recall: it asks the receiver to close the epoch.
struct Envelope {
    std::string from;
    std::string to;
    std::string channel;
    std::uint64_t epoch = 0;
    std::optional<Shipment> shipment;
    std::optional<Receipt> receipt;
    CallStep call = CallStep::none;
    /// The sender's, if it has rotated its key: see former_keys.h.
    std::vector<Key> former_keys;
    /// In an acknowledgement: its sender heeds `former_keys`. A receiver that runs 0.1.0 does not.
    bool follows_rotations = false;

    static void fields(auto& field) {
        field(1, &Envelope::from);
        field(2, &Envelope::to);
        field(3, &Envelope::channel);
        field(4, &Envelope::epoch);
        field(5, &Envelope::shipment);
        field(6, &Envelope::receipt);
        field(7, &Envelope::former_keys);
        field(8, &Envelope::call);
        field(9, &Envelope::follows_rotations);
    }
};

/// The batches must be loaded.
void write_packet(SealedWriter& out, const Envelope& envelope, std::span<const storage::Batch> batches);

// These throw BadPacket.

Envelope read_envelope(SealedReader& in);
/// The shipment's messages, less the first `skip`. It returns only if the whole file is sound.
std::vector<storage::Batch> read_messages(SealedReader& in, const Shipment& shipment, std::uint64_t skip);

}  // namespace qm
