#pragma once

#include <array>
#include <optional>

#include "libqm/queues/message.h"

namespace qm::cli {

/// The ages and sizes of the messages that were selected: dmpmqmsg -ds.
class QueueSummary {
public:
    void add(const Message& message, std::size_t size);
    void print(bool with_ids, bool with_correl_ids) const;

private:
    /// How one quantity is spread.
    struct Spread {
        struct Example {
            std::int64_t value;
            MessageId id, correl_id;
        };
        static constexpr std::size_t classes = 6;
        /// Each class but the last holds the values below its bound.
        using Bounds = std::array<std::int64_t, classes - 1>;

        void add(const Bounds& bounds, const Example& example);

        std::array<std::uint64_t, classes> counts{};
        std::optional<Example> least, most;
    };

    Spread seconds_, bytes_;
};

}  // namespace qm::cli
