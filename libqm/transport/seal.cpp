#include "libqm/transport/seal.h"

#include <fmt/format.h>
#include <sodium.h>

#include <cstring>

#include "storage/model/block.h"

namespace qm {
namespace {

using Stream = crypto_secretstream_xchacha20poly1305_state;
using FrameLength = std::uint32_t;

constexpr std::string_view packet_magic = "QMKP";
constexpr std::size_t frame_bytes = 64 << 10;
constexpr std::size_t frame_overhead = crypto_secretstream_xchacha20poly1305_ABYTES;
constexpr std::size_t stream_header_bytes = crypto_secretstream_xchacha20poly1305_HEADERBYTES;

void start_sodium() {
    if (sodium_init() < 0) throw std::runtime_error{"libsodium could not start"};
}

std::string_view key_bytes(const Key& key) {
    return {reinterpret_cast<const char*>(key.data()), key.size()};
}

unsigned char* octets(std::string& bytes, std::size_t offset = 0) {
    return reinterpret_cast<unsigned char*>(bytes.data()) + offset;
}

const unsigned char* octets(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

Key public_key_of(const Key& secret_key) {
    start_sodium();
    Key key{};
    crypto_scalarmult_base(key.data(), secret_key.data());
    return key;
}

bool is_usable_key(const Key& public_key) {
    start_sodium();
    Key product{};
    return crypto_scalarmult(product.data(), Key{1}.data(), public_key.data()) == 0;
}

const Key& Keyring::shared(const Key& peer, bool sending) {
    const auto way = sending ? std::pair{public_, peer} : std::pair{peer, public_};
    if (const auto known = shared_->find(way); known != shared_->end()) return known->second;
    start_sodium();
    Key in{};
    Key out{};
    const auto exchange = sending ? crypto_kx_client_session_keys : crypto_kx_server_session_keys;
    if (exchange(in.data(), out.data(), public_.data(), secret_.data(), peer.data()) != 0)
        throw BadPacket{"its sender's key is not a valid one"};
    return (*shared_)[way] = sending ? out : in;
}

SealedWriter::SealedWriter(storage::Draft& file, Keyring& keys, const Key& receiver)
    : file_(file), stream_(std::make_shared<Stream>()) {
    std::string stream_header(stream_header_bytes, '\0');
    const Key& secret = keys.for_sending(receiver);
    crypto_secretstream_xchacha20poly1305_init_push(stream_.get(), octets(stream_header), secret.data());
    header_ = fmt::format("{}{}{}{}", packet_magic, static_cast<char>(packet_format_version),
                          key_bytes(keys.public_key()), key_bytes(receiver));
    sealed_ = header_ + stream_header;
}

void SealedWriter::write(std::string_view bytes) {
    while (plain_.size() + bytes.size() > frame_bytes) {
        const std::size_t room = frame_bytes - plain_.size();
        plain_.append(bytes.substr(0, room));
        bytes.remove_prefix(room);
        seal(false);
    }
    plain_.append(bytes);
}

void SealedWriter::seal(bool last) {
    const auto length = static_cast<FrameLength>(plain_.size() + frame_overhead);
    sealed_.append(reinterpret_cast<const char*>(&length), sizeof length);
    const std::size_t start = sealed_.size();
    sealed_.resize(start + length);
    crypto_secretstream_xchacha20poly1305_push(stream_.get(), octets(sealed_, start), nullptr, octets(plain_),
                                               plain_.size(), octets(header_), header_.size(),
                                               last ? crypto_secretstream_xchacha20poly1305_TAG_FINAL : 0);
    plain_.clear();
    if (!last && sealed_.size() < 4 * frame_bytes) return;
    file_.write(sealed_);
    sealed_.clear();
}

SealedReader::SealedReader(storage::File file, Keyring& keys)
    : file_(std::move(file)), stream_(std::make_shared<Stream>()) {
    header_ = read_file(packet_magic.size() + 1);
    if (!header_.starts_with(packet_magic)) throw BadPacket{"it is not a qmkit packet"};
    if (const auto version = static_cast<std::uint8_t>(header_.back()); version != packet_format_version)
        throw BadPacket{fmt::format("it has packet format {}, and this qmkit reads format {}: upgrade it",
                                    version, packet_format_version)};
    header_ += read_file(2 * sender_.size());
    std::memcpy(sender_.data(), &header_[packet_magic.size() + 1], sender_.size());
    if (!header_.ends_with(key_bytes(keys.public_key())))
        throw BadPacket{
            "it is sealed for another manager, for an earlier manager of this name, or for a key that this "
            "one has rotated"};
    const Key& secret = keys.for_receiving(sender_);
    crypto_secretstream_xchacha20poly1305_init_pull(stream_.get(), octets(read_file(stream_header_bytes)),
                                                    secret.data());
}

std::string_view SealedReader::read_file(std::size_t length) {
    sealed_.resize(length);
    if (file_.read_at(offset_, sealed_) != length) throw BadPacket{"it is cut short"};
    offset_ += length;
    return sealed_;
}

void SealedReader::open_frame() {
    const BadPacket damaged{"it is damaged, or was not sealed by the key that it names"};
    FrameLength length = 0;
    std::memcpy(&length, read_file(sizeof length).data(), sizeof length);
    if (ended_ || length < frame_overhead || length > frame_bytes + frame_overhead) throw BadPacket{damaged};
    const std::string_view frame = read_file(length);
    plain_.resize(length - frame_overhead);
    unsigned char tag = 0;
    if (crypto_secretstream_xchacha20poly1305_pull(stream_.get(), octets(plain_), nullptr, &tag,
                                                   octets(frame), frame.size(), octets(header_),
                                                   header_.size()) != 0)
        throw BadPacket{damaged};
    ended_ = tag == crypto_secretstream_xchacha20poly1305_TAG_FINAL;
    unread_ = plain_;
}

std::string_view SealedReader::read(std::size_t length) {
    if (length > unread_.size()) return joined_ = take(length);
    const std::string_view bytes = unread_.substr(0, length);
    unread_.remove_prefix(length);
    return bytes;
}

std::string SealedReader::take(std::size_t length) {
    std::string bytes;
    storage::reserve_for_bodies(bytes, length);
    while (bytes.size() < length) {
        if (unread_.empty()) open_frame();
        bytes.append(read(std::min(length - bytes.size(), unread_.size())));
    }
    return bytes;
}

void SealedReader::finish() {
    while (!ended_ && unread_.empty()) open_frame();
    if (!unread_.empty() || offset_ != file_.size()) throw BadPacket{"it has bytes after its end"};
}

}  // namespace qm
