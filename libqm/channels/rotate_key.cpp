#include "libqm/channels/rotate_key.h"

#include <chrono>

#include "libqm/channels/connection.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "libqm/state/roster.h"
#include "libqm/transport/former_keys.h"
#include "libqm/transport/peers.h"
#include "libqm/transport/spool.h"
#include "storage/store.h"
#include "storage/system.h"

namespace qm {
namespace {

void restart_links(Transaction& tx, KeyRotation& rotation) {
    const Home& home = tx.manager().home();
    for (Outbound& link : tx.list<Outbound>()) {
        // Whether or not this commits, the files can go: a shipment that is still wanted is sent again.
        for (const UnackedPacket& packet : link.unacked) withdraw_from_spool(home, link.peer, packet.token);
        if (!link.unacked.empty() && !home.has(link.peer)) {
            rotation.in_flight += link.in_flight();
            recall_for_rotation(tx, link);
        }
        link.last_try = {};
        // An idle link starts an epoch that claims no past, as a peer that does not follow rotations knows
        // none.
        if (link.unacked.empty() && !link.diverged) {
            link.open = false;
            link.token = {};
        }
        save_outbound(tx, link);
    }
}

KeyRotation replace_key(Manager& manager) {
    const storage::Turn turn = manager.store().forwarding_turn(std::chrono::seconds{10});
    Transaction tx{manager};
    Identity identity = tx.identity();
    add_former_key(tx, identity.public_key);
    storage::system().randomize(identity.secret_key);
    identity.public_key = public_key_of(identity.secret_key);
    tx.save("", identity);

    KeyRotation rotation{identity.public_key};
    restart_links(tx, rotation);
    for (TrustedPeer& peer : tx.list<TrustedPeer>()) rotation.peers.push_back(std::move(peer.name));
    if (uses_clusters(tx)) add_chore(tx, Chore::publish);
    audit(tx, {"rotate key", manager.name(), "key " + key_text(rotation.key)});
    tx.note_outgoing();
    tx.commit();
    return rotation;
}

}  // namespace

KeyRotation rotate_key(Manager& manager) {
    require_owner(manager, "change its key");
    // What has arrived can be opened only now.
    Connection{manager}.receive();
    KeyRotation rotation = replace_key(manager);
    Connection{manager}.forward_change();
    return rotation;
}

}  // namespace qm
