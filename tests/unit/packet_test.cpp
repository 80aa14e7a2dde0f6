// The limits of a packet that no command can reach, since none writes a packet so large.

#include "libqm/transport/packet.h"

#include <doctest/doctest.h>
#include <unistd.h>

#include "libqm/queues/message.h"
#include "storage/codec.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

/// Seals a packet, and returns whether it can be read.
bool is_readable(const Envelope& envelope, const std::vector<storage::Batch>& batches = {}) {
    const Key secret{1};
    Keyring keys{{.public_key = public_key_of(secret), .secret_key = secret}};
    const Key peer_secret{0, 2};
    Keyring peer{{.public_key = public_key_of(peer_secret), .secret_key = peer_secret}};

    const auto path = std::filesystem::temp_directory_path() / ("qmkit-packet-" + std::to_string(::getpid()));
    storage::Draft draft{path.parent_path()};
    SealedWriter out{draft, keys, peer.public_key()};
    write_packet(out, envelope, batches);
    draft.publish(path);
    SealedReader in{storage::File::open(path, storage::File::Access::read).value(), peer};
    storage::remove_file(path);
    try {
        if (const auto shipment = read_envelope(in).shipment) read_messages(in, *shipment, 0);
        return true;
    } catch (const BadPacket&) {
        return false;
    }
}

Envelope envelope_of_size(std::size_t bytes) {
    Envelope envelope{"A", "B", "A.B",
                      1,   {},  Receipt{.trouble = StoredError{.what = std::string(bytes, 'x')}}};
    envelope.receipt->trouble->what.resize(2 * bytes - storage::encode(envelope).size());
    REQUIRE(storage::encode(envelope).size() == bytes);
    return envelope;
}

bool is_readable(const Descriptor& descriptor) {
    storage::Packer packer;
    packer.describe(descriptor, {});
    packer.add("body");
    return is_readable({"A", "B", "A.B", 1, Shipment{.first = 1, .count = 1}}, {packer.take().front()});
}

TEST_CASE("an envelope may hold 32 KiB") {
    CHECK(is_readable(envelope_of_size(32 << 10)));
    CHECK_FALSE(is_readable(envelope_of_size((32 << 10) + 1)));
    CHECK_FALSE(is_readable(envelope_of_size(1 << 20)));
}

TEST_CASE("a descriptor in a packet may hold 8 MiB, less the ids and lengths of its messages") {
    CHECK(is_readable(Descriptor{.user = std::string((8 << 20) - 100, 'x')}));
    CHECK_FALSE(is_readable(Descriptor{.user = std::string(8 << 20, 'x')}));
}

TEST_CASE("an acknowledgement cuts a cause of over 4 KiB, and leaves out such a cure") {
    const std::string longest(4096, 'x'), huge(1 << 20, 'x');
    CHECK(StoredError::of({Reason::q_full, longest, longest}) ==
          StoredError{Reason::q_full, longest, longest});
    CHECK(StoredError::of({Reason::q_full, huge, longest + 'x'}) ==
          StoredError{Reason::q_full, longest + "...", ""});
}

}  // namespace
}  // namespace qm
