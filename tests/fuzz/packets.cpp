// The targets for spool files. They are from manager A to manager B, whose keys are fixed.

#include "libqm/queues/batches.h"
#include "libqm/routing/resolve.h"
#include "libqm/transport/cluster_update.h"
#include "libqm/transport/outbound.h"
#include "libqm/transport/peers.h"
#include "libqm/transport/receiving.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {
namespace {

Keyring keys_of(std::uint8_t manager_letter) {
    Key secret{};
    secret.fill(manager_letter);
    return Keyring{{.public_key = public_key_of(secret), .secret_key = secret}};
}

Keyring& receiver_keys() {
    static Keyring keys = keys_of('B');
    return keys;
}

storage::Path packet_path() {
    return scratch() / "packet";
}

SealedReader open_packet() {
    return {storage::File::open(packet_path(), storage::File::Access::read).value(), receiver_keys()};
}

/// Delivers the packet and acknowledges it, and then undoes that.
void receive(SealedReader& in, const Envelope& envelope) {
    Transaction tx{manager()};
    Inbound link{envelope.channel, envelope.from, envelope.epoch};
    // The receiver has had all but the last of the messages before these, or the first of these as well.
    if (const auto& shipment = envelope.shipment)
        link.receipt = {.accepted = shipment->first - shipment->count % 2, .token = shipment->token};
    ForwardReport report;
    Receiving{tx, link, report}.take(envelope, [&](std::uint64_t skip) {
        const Chunk chunk{Batches{read_messages(in, envelope.shipment.value(), skip)}};
        require(chunk.size() + skip == envelope.shipment->count,
                "a shipment has the messages that it counts");
        for (const Batch& batch : chunk.batches()) {
            const storage::Slot slot = batch.slots().find(0);
            exercise({batch.id(slot), batch.descriptor, batch.body(slot)});
        }
        return chunk.batches();
    });
}

/// Applies an acknowledgement to a sender that has nothing in flight, and then undoes that.
void acknowledge(const Envelope& envelope, const Receipt& receipt) {
    Transaction tx{manager()};
    Outbound link{.channel = envelope.channel,
                  .peer = envelope.from,
                  .queue = "C",
                  .epoch = envelope.epoch,
                  .open = true};
    apply_receipt(tx, link, envelope.epoch, receipt);
    save_outbound(tx, link);
}

}  // namespace

void sealed_packet(std::string_view input) {
    storage::write_file(packet_path(), input);
    try {
        SealedReader in = open_packet();
        const Envelope envelope = read_envelope(in);
        require(envelope.from == "A" && envelope.channel == "A.B", "no envelope is forged");
        if (!envelope.shipment) return;
        Chunk{Batches{read_messages(in, *envelope.shipment, 0)}}.for_each(
            [](const Message& message) { require(message.body == "genuine", "no message is forged"); });
    } catch (const BadPacket&) {
        return;
    }
}

void cluster_update(std::string_view input) {
    static const TrustedPeer peer{"A", keys_of('A').public_key()};
    Transaction tx{manager()};
    tx.save(peer.name, peer);
    try {
        take_cluster_update(tx, peer.name, input);
    } catch (const Error& error) {
        return require(error.reason() == Reason::cluster_resolution_error,
                       "a bulletin is refused as unreadable");
    }
    resolve(tx, {"SHARED"});
    resolve(tx, {"SHARED", peer.name});
}

void opened_packet(std::string_view input) {
    static Keyring sender_keys = keys_of('A');
    storage::Draft file{scratch()};
    SealedWriter out{file, sender_keys, receiver_keys().public_key()};
    out.write(input);
    out.finish();
    file.publish(packet_path());
    try {
        SealedReader in = open_packet();
        const Envelope envelope = read_envelope(in);
        envelope.receipt ? acknowledge(envelope, *envelope.receipt) : receive(in, envelope);
    } catch (const BadPacket&) {
        return;
    }
}

}  // namespace qm::fuzz
