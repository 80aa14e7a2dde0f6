#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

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

struct Batches;

/// A bounded number of messages in memory, in queue order.
class Chunk {
public:
    Chunk();
    explicit Chunk(Batches batches);
    Chunk(Chunk&& other) noexcept;
    Chunk& operator=(Chunk&& other) noexcept;
    ~Chunk();

    [[nodiscard]] bool empty() const;
    [[nodiscard]] std::size_t size() const;
    void for_each(const std::function<void(const Message&)>& visit) const;

    /// For libqm alone.
    [[nodiscard]] const Batches& batches() const;
    Batches& batches();

private:
    std::unique_ptr<Batches> batches_;
};

/// What a publisher should be told of: the publications and copies that did not arrive.
struct PublishTally {
    /// Publications that no subscriber received, and that were neither logged nor retained.
    std::uint64_t unheard = 0;
    /// Copies that went to the dead-letter queue.
    std::uint64_t dead_lettered = 0;
    /// Copies that were left out, as the topic's PMSGDLV allows.
    std::uint64_t skipped = 0;
    /// Why the last of those copies was refused.
    std::optional<Error> refusal;

    void add(const PublishTally& more) {
        unheard += more.unheard;
        dead_lettered += more.dead_lettered;
        skipped += more.skipped;
        if (more.refusal) refusal = more.refusal;
    }
};

}  // namespace qm
