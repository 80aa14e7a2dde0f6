// A receiver that runs 0.1.0 takes a manager with a rotated key for a new one, and would accept its messages
// again.

#include <doctest/doctest.h>

#include "libqm/channels/rotate_key.h"
#include "libqm/channels/rounds.h"
#include "libqm/transport/peers.h"
#include "libqm/transport/spool.h"
#include "storage/files/file.h"
#include "tests/faults/world.h"

namespace qm::faults {
namespace {

TEST_CASE("old_peer") {
    const World world{1};
    for (const char* name : {"A", "C"}) world.create(name);
    world.connect("A", "C");
    world.put("A", {"IN", "C"}, {1, 2});
    Manager sender = world.open("A"), receiver = world.open("C");
    const auto link = [&] {
        Transaction tx{sender};
        return load_outbound(tx, "A.C");
    };
    Keyring keys{Transaction{receiver}.identity()};
    const auto run_sender = [&] {
        world.carry();
        run_channels(world.home("A"), {"A"}, Timers::ignored);
    };

    const Key key = rotate_key(sender).key;
    REQUIRE(world.post().size() == 1);
    SealedReader sent{storage::File::open(world.post().front().first, storage::File::Access::read).value(),
                      keys};
    CHECK_FALSE(read_envelope(sent).shipment);

    // It answers a stranger's recall: the epoch is closed, with nothing accepted.
    post_packet(world.home("C"), keys, key,
                {"C", "A", "A.C", link().epoch, std::nullopt, Receipt{.closed = true}}, {});
    run_sender();
    CHECK(link().diverged);
    CHECK(link().in_flight() == 2);
    CHECK(world.post().empty());

    trust(receiver, {"A", key});
    world.mqsc("A", "RESET CHANNEL(A.C)");
    world.settle();
    CHECK(world.drain({"IN", "C"}) == Numbers{1, 2});
}

}  // namespace
}  // namespace qm::faults
