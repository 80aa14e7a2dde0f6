#include "libqm/transport/packet.h"

#include <cstring>

#include "libqm/base/names.h"
#include "libqm/queues/limits.h"
#include "libqm/queues/message.h"
#include "storage/codec.h"
#include "storage/model/members.h"
#include "storage/model/packer.h"
#include "storage/system.h"

namespace qm {
namespace {

using WireLength = std::uint32_t;

constexpr std::size_t longest_envelope = 32 << 10;
static_assert(longest_envelope > 2 * (longest_detail + longest_descriptor_name) + longest_descriptor_text);
constexpr std::size_t longest_run_header = 8 << 20;

/// Comes before the bodies of one batch.
struct RunHeader {
    std::string descriptor;
    MessageId first_id;
    storage::Bitmap slots;
    /// A `WireLength` for each body.
    std::string lengths;

    static void fields(auto& field) {
        field(1, &RunHeader::descriptor);
        field(2, &RunHeader::first_id);
        field(3, &RunHeader::slots);
        field(4, &RunHeader::lengths);
    }
};

[[noreturn]] void malformed_packet() {
    throw BadPacket{"its content is malformed"};
}

void append_length(std::string& bytes, std::size_t length) {
    const auto wire = static_cast<WireLength>(length);
    bytes.append(reinterpret_cast<const char*>(&wire), sizeof wire);
}

/// Reads a length off the front of `bytes`.
std::size_t take_length(std::string_view& bytes, std::size_t most) {
    WireLength length = 0;
    if (bytes.size() < sizeof length) malformed_packet();
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes.remove_prefix(sizeof length);
    if (length > most) malformed_packet();
    return length;
}

void write_record(SealedWriter& out, std::string_view record) {
    std::string length;
    append_length(length, record.size());
    out.write(length);
    out.write(record);
}

template <class T>
T decode_from_packet(std::string_view bytes) {
    try {
        return storage::decode<T>(bytes);
    } catch (const storage::Failure&) {
        malformed_packet();
    }
}

template <class T>
T read_record(SealedReader& in, std::size_t most) {
    std::string_view length = in.read(sizeof(WireLength));
    return decode_from_packet<T>(in.read(take_length(length, most)));
}

/// Adds a run's messages to the packer, apart from the first `skip`, and returns how many it had.
std::uint64_t read_run(SealedReader& in, storage::Packer& packer, std::uint64_t skip) {
    const auto run = read_record<RunHeader>(in, longest_run_header);
    const storage::Slot span = run.slots.span();
    if (span == 0 || span > storage::Block::most_messages) malformed_packet();
    std::string_view lengths = run.lengths;
    std::uint64_t count = 0;
    for (storage::Slot slot = 0; slot < span; ++slot) {
        if (!run.slots.has(slot)) {
            if (count > skip) packer.skip();
            continue;
        }
        const std::size_t length = take_length(lengths, longest_body);
        if (count == skip) packer.describe_encoded(run.descriptor, run.first_id + slot);
        if (count++ < skip) {
            in.read(length);
        } else if (length > storage::Block::usual_bytes) {
            packer.adopt(in.take(length));
        } else {
            packer.add(in.read(length));
        }
    }
    return count;
}

/// Decoded descriptors take many times the room that they do in a packet.
std::vector<storage::Batch> unpack(storage::Packed packed) try {
    std::vector<storage::Batch> batches;
    for (std::size_t weight = 0; !packed.empty(); packed.pop()) {
        weight += sizeof(storage::Batch);
        storage::visit_members(batches.emplace_back(packed.front()).descriptor,
                               [&]<class T>(const T& member) {
                                   if constexpr (requires { member.capacity(); })
                                       weight += member.size() * sizeof member[0];
                               });
        if (weight > largest_packet || !has_usable_times(batches.back().descriptor)) malformed_packet();
    }
    return batches;
} catch (const storage::Failure&) {
    malformed_packet();
}

}  // namespace

Token new_token() {
    Token token{};
    storage::system().randomize(token);
    return token;
}

void write_packet(SealedWriter& out, const Envelope& envelope, std::span<const storage::Batch> batches) {
    write_record(out, storage::encode(envelope));
    if (!batches.empty()) out.end_frame();
    for (const storage::Batch& batch : batches) {
        RunHeader run{storage::encode(batch.descriptor), batch.id(0), batch.slots()};
        for (const storage::Slot slot : batch.slots()) append_length(run.lengths, batch.body(slot).size());
        write_record(out, storage::encode(run));
        for (const storage::Slot slot : batch.slots()) out.write(batch.body(slot));
    }
    out.finish();
}

Envelope read_envelope(SealedReader& in) {
    auto envelope = read_record<Envelope>(in, longest_envelope);
    if (!is_valid_name(envelope.from) || !is_valid_name(envelope.to) || !is_valid_name(envelope.channel))
        malformed_packet();
    if (!envelope.shipment) {
        in.finish();
        return envelope;
    }
    const Shipment& shipment = *envelope.shipment;
    if (envelope.receipt || shipment.first == 0 || shipment.count == 0 || shipment.count > UINT32_MAX ||
        shipment.first > INT64_MAX)
        malformed_packet();
    return envelope;
}

std::vector<storage::Batch> read_messages(SealedReader& in, const Shipment& shipment, std::uint64_t skip) {
    storage::Packer packer;
    std::uint64_t count = 0;
    while (count < shipment.count) {
        count += read_run(in, packer, skip - std::min(skip, count));
        if (packer.weight() > 2 * largest_packet) malformed_packet();
    }
    if (count != shipment.count) malformed_packet();
    in.finish();
    return unpack(packer.take());
}

}  // namespace qm
