#pragma once

#include <vector>

#include "storage/model/batch.h"

namespace qm {

/// The largest body that any queue can be set to take.
inline constexpr std::size_t longest_body = 100 << 20;
/// The most bytes in one message's properties, names included.
inline constexpr std::size_t max_property_bytes = 256 << 10;

/// A view of one message, valid while its chunk lives.
struct Message {
    MessageId id;
    /// Neighbours that were put together refer to the same object, so its address can key a cache.
    const Descriptor& descriptor;
    /// Empty where bodies were not asked for.
    std::string_view body;
    /// Its place in a topic's log, if it was read from one.
    std::optional<std::int64_t> offset;
};

/// A bounded number of messages in memory, in queue order.
struct Chunk {
    std::vector<storage::Batch> batches;
    bool from_log = false;

    [[nodiscard]] bool empty() const { return batches.empty(); }
    [[nodiscard]] std::size_t size() const {
        std::size_t count = 0;
        for (const auto& batch : batches) count += batch.size();
        return count;
    }
    void for_each(auto&& visit) const {
        for (const auto& batch : batches)
            for (const storage::Slot slot : batch.slots())
                visit(Message{
                    batch.id(slot), batch.descriptor, batch.loaded() ? batch.body(slot) : std::string_view{},
                    from_log ? std::optional{storage::arrival_of(batch.position(slot))} : std::nullopt});
    }
};

}  // namespace qm
