#include "storage/sql/row_key.h"

#include <endian.h>
#include <xxhash.h>

#include <algorithm>

namespace qm::storage {
namespace {

constexpr std::uint64_t bucket_width = Block::most_messages;
/// A longer blob would not fit in its index page.
constexpr std::size_t most_fingerprint_bytes = most_correl_ids * RowKey::fingerprint_bytes;

// One id has a key of its own, and ids that lie close together have that of the bucket of the lowest. Keys
// rise with the counter, so puts touch one end of the index. The low bits tell the kinds apart.

std::uint64_t series_hash(const MessageId& id) {
    return XXH3_64bits(id.bytes.data(), MessageId::counter_offset);
}

Key exact_key(const MessageId& id) {
    return static_cast<Key>((series_hash(id) + id.counter()) << 2 | 1);
}

Key bucket_key(const MessageId& id, std::uint64_t buckets_back) {
    return static_cast<Key>((series_hash(id) + id.counter() / bucket_width - buckets_back) << 2 | 2);
}

template <class Number>
std::string bytes_in(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

}  // namespace

Key key_of_ids(const MessageId& lowest, std::uint64_t count) {
    return count == 1 ? exact_key(lowest) : bucket_key(lowest, 0);
}

Key key_of_correl_id(const MessageId& correl_id) {
    return static_cast<Key>(XXH3_64bits(correl_id.bytes.data(), correl_id.bytes.size()) | 1);
}

std::vector<Key> keys_for_id(const MessageId& id) {
    return {exact_key(id), bucket_key(id, 0), bucket_key(id, 1), any_key};
}

std::vector<Key> keys_for_correl_id(const MessageId& correl_id) {
    return {key_of_correl_id(correl_id), any_key};
}

RowKey::RowKey(const Value& stored) {
    if (const Key* key = std::get_if<Key>(&stored)) lone_ = *key;
    if (const auto* blob = std::get_if<std::string>(&stored))
        fingerprints_ = blob->substr(std::min(sizeof(Position), blob->size()));
}

void RowKey::add(Key key) {
    if (lone_ == key || lone_ == any_key) return;
    if (!lone_ && fingerprints_.empty()) {
        lone_ = key;
    } else if (fingerprints_.size() >= most_fingerprint_bytes) {
        *this = RowKey{any_key};
    } else {
        if (lone_) fingerprints_ = fingerprint(*std::exchange(lone_, std::nullopt));
        fingerprints_ += fingerprint(key);
    }
}

bool RowKey::is_among(const std::vector<Key>& wanted) const {
    return std::ranges::any_of(wanted, [&](Key key) {
        return lone_ == key || (key != any_key && fingerprints_.find(fingerprint(key)) != std::string::npos);
    });
}

Value RowKey::stored(Position last) const {
    if (lone_) return *lone_;
    if (fingerprints_.empty()) return {};
    return blob_start(last) + fingerprints_;
}

std::string RowKey::blob_start(Position last) {
    return bytes_in(htobe64(static_cast<std::uint64_t>(last)));
}

std::string RowKey::fingerprint(Key key) {
    // Keys of ids may differ in their high bits alone.
    return bytes_in(static_cast<std::uint32_t>(XXH3_64bits(&key, sizeof key)));
}

}  // namespace qm::storage
