#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/model/batch.h"
#include "storage/sql/database.h"

namespace qm::storage {

/// A number by which an index finds rows. Different ids may share one, so a reader must still check.
using Key = std::int64_t;

/// Every search reads the rows that have this key.
inline constexpr Key any_key = 0;

/// Of the ids from `lowest` on, which must be no more than a block holds.
Key key_of_ids(const MessageId& lowest, std::uint64_t count);
Key key_of_correl_id(const MessageId& correl_id);
/// The keys of the rows that may hold the id.
std::vector<Key> keys_for_id(const MessageId& id);
std::vector<Key> keys_for_correl_id(const MessageId& correl_id);

/// A row's keys in one index. A lone key is stored as a number, which the index finds at once. Several are
/// stored as a blob: the row's last position, and a fingerprint of each. A search goes through those blobs in
/// order, which costs a hundredth of reading their rows; an index entry for each message would double the
/// cost of putting it.
class RowKey {
public:
    static constexpr std::size_t fingerprint_bytes = sizeof(std::uint32_t);

    RowKey() = default;
    explicit RowKey(const Value& stored);

    void add(Key key);
    /// Whether a search for these keys finds the row.
    [[nodiscard]] bool is_among(const std::vector<Key>& wanted) const;
    [[nodiscard]] bool has_fingerprints() const { return !fingerprints_.empty(); }
    [[nodiscard]] Value stored(Position last) const;

    /// The blobs of rows that end at or after this position sort at or after the result.
    static std::string blob_start(Position last);
    static std::string fingerprint(Key key);

private:
    std::optional<Key> lone_;
    std::string fingerprints_;
};

}  // namespace qm::storage
