#pragma once

#include <memory>

#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"

namespace qm {

enum class Bodies { wanted, not_wanted };

/// Reads the messages that are on a queue now, and removes none. It first takes in what has arrived for the
/// manager, and holds no lock between calls.
class Browser {
public:
    /// Throws Error if the name does not lead to a local queue, or gets are inhibited.
    Browser(Manager& manager, std::string_view queue, Selection selection, Bodies bodies);
    ~Browser();

    /// The local queue that the name led to.
    [[nodiscard]] const std::string& queue() const;
    /// The next messages; empty at the end.
    Chunk next();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// How many messages a `Browser` would give. It works where gets are inhibited too.
std::uint64_t count_messages(Manager& manager, std::string_view queue, Selection selection);

}  // namespace qm
