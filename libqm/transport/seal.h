#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "libqm/manager/identity.h"
#include "storage/files/file.h"

// Sealed files: a stream of bytes that only the receiver can read, and only the sender can have written.
// docs/spool.md gives the format.

struct crypto_secretstream_xchacha20poly1305_state;

namespace qm {

inline constexpr std::uint8_t packet_format_version = 1;

Key public_key_of(const Key& secret_key);
/// Whether anything can be sealed for this key.
bool is_usable_key(const Key& public_key);

/// A spool file that cannot be used, and why.
class BadPacket : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A manager's keys, and the secrets that it shares with its peers, each worked out once.
class Keyring {
public:
    /// By the public keys of a sender and a receiver. Managers of one home would each work out the same.
    using Secrets = std::map<std::pair<Key, Key>, Key>;

    explicit Keyring(const Identity& identity, std::vector<Key> former = {},
                     std::shared_ptr<Secrets> secrets = std::make_shared<Secrets>())
        : public_(identity.public_key),
          secret_(identity.secret_key),
          former_(std::move(former)),
          shared_(std::move(secrets)) {}

    [[nodiscard]] const Key& public_key() const { return public_; }
    [[nodiscard]] const std::vector<Key>& former_public_keys() const { return former_; }
    /// Each direction has its own secret, so a file cannot be reflected back. Throws BadPacket for a weak
    /// key.
    const Key& for_sending(const Key& peer) { return shared(peer, true); }
    const Key& for_receiving(const Key& peer) { return shared(peer, false); }

private:
    const Key& shared(const Key& peer, bool sending);

    Key public_;
    Key secret_;
    std::vector<Key> former_;
    std::shared_ptr<Secrets> shared_;
};

class SealedWriter {
public:
    SealedWriter(storage::Draft& file, Keyring& keys, const Key& receiver);

    void write(std::string_view bytes);
    /// Ends a frame, so that a reader can get what is written so far without reading what follows.
    void end_frame() { seal(false); }
    /// Ends the stream. Without it, the file reads as cut short.
    void finish() { seal(true); }

private:
    void seal(bool last);

    storage::Draft& file_;
    std::shared_ptr<crypto_secretstream_xchacha20poly1305_state> stream_;
    std::string header_;
    std::string plain_;
    std::string sealed_;
};

/// Every call throws BadPacket if the file is cut short or has been altered.
class SealedReader {
public:
    SealedReader(storage::File file, Keyring& keys);

    /// The key of whoever sealed the file. It is proven by the first successful read.
    [[nodiscard]] const Key& sender() const { return sender_; }
    /// The next `length` bytes, valid until the next call.
    std::string_view read(std::size_t length);
    /// The same, as a string of their own.
    std::string take(std::size_t length);
    /// Checks that the stream ends here.
    void finish();

private:
    std::string_view read_file(std::size_t length);
    void open_frame();

    storage::File file_;
    std::uint64_t offset_ = 0;
    std::shared_ptr<crypto_secretstream_xchacha20poly1305_state> stream_;
    Key sender_{};
    std::string header_;
    std::string sealed_;
    std::string plain_;
    std::string_view unread_;
    std::string joined_;
    bool ended_ = false;
};

}  // namespace qm
