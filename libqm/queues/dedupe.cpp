#include "libqm/queues/dedupe.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {
namespace {

struct DedupeKey {
    static constexpr std::string_view record_kind = "dedupe";

    std::string fingerprint;
    Time time;

    static void fields(auto& field) {
        field(1, &DedupeKey::fingerprint);
        field(2, &DedupeKey::time);
    }
};

/// Records of this kind list the keys by age, so that old ones are found without reading the rest.
constexpr std::string_view dedupe_age_kind = "dedupe-age";

std::string dedupe_age_name(Time time, std::string_view name) {
    return fmt::format("{:020} {}", time.time_since_epoch().count(), name);
}

void forget_old_keys(Transaction& tx) {
    constexpr std::int64_t at_once = 16;
    const std::string oldest_kept = dedupe_age_name(tx.now() - Dedupe::remembered, "");
    for (const storage::Record& aged : tx.store().records(dedupe_age_kind, "", "", at_once)) {
        if (aged.name >= oldest_kept) return;
        tx.store().erase_record(dedupe_age_kind, aged.name);
        tx.erase<DedupeKey>(aged.value);
    }
}

}  // namespace

Dedupe::Dedupe(const Address& address, std::string key)
    : address_(address), key_(std::move(key)), hash_(XXH3_createState(), XXH3_freeState) {
    if (key_.size() > longest_key)
        throw Error{Exit::refused, fmt::format("a dedupe key may have at most {} bytes", longest_key),
                    "Use a shorter key, or a hash of it."};
    XXH3_128bits_reset(hash_.get());
}

void Dedupe::note(Descriptor descriptor, const MessageId& id) {
    descriptor.put_time = descriptor.expires = {};
    note(storage::encode(descriptor) + to_hex(id));
}

void Dedupe::note(std::string_view body) {
    const std::uint64_t length = body.size();
    XXH3_128bits_update(hash_.get(), &length, sizeof length);
    XXH3_128bits_update(hash_.get(), body.data(), body.size());
}

bool Dedupe::record(Transaction& tx) const {
    const XXH128_hash_t hash = XXH3_128bits_digest(hash_.get());
    const std::string fingerprint = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
    const std::string name = fmt::format(
        "{}@{} {}", address_.queue, address_.manager.empty() ? tx.manager_name() : address_.manager, key_);
    forget_old_keys(tx);
    if (const auto earlier = tx.find<DedupeKey>(name)) {
        if (earlier->time + remembered > tx.now()) {
            if (earlier->fingerprint == fingerprint) return false;
            throw Error{Exit::refused,
                        fmt::format("the dedupe key '{}' was used on {} at {} for other messages",
                                    printable(key_), to_string(address_), to_string(earlier->time)),
                        "Use a new key for new content."};
        }
        tx.store().erase_record(dedupe_age_kind, dedupe_age_name(earlier->time, name));
    }
    tx.save(name, DedupeKey{fingerprint, tx.now()});
    tx.store().put_record(dedupe_age_kind, dedupe_age_name(tx.now(), name), name);
    return true;
}

}  // namespace qm
